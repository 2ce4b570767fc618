"""Sets the work's factors and material strengths against a pack's tables, and its choices against the pack's limits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from engverify.derive.standards.binding import Bound, Reading
from engverify.derive.standards.records import Breach, Kind
from engverify.derive.standards.rows import Expected, expected, near_scopes, use_scopes, wide_scopes
from engverify.derive.standards.sheet import Figure, Part, Product
from engverify.derive.standards.unnamed import unnamed_figures
from engverify.model.pins import Pin
from engverify.packs.schema import Limit, Quantity, Values

_KIND_OF_LIMIT = {"applicability": Kind.OUTSIDE_RULES, "completeness": Kind.LIMIT, "factors": Kind.OMITTED_FACTOR}
_MOST_CASES_SHOWN = 3
_MOST_USES = 12


@dataclass(frozen=True, slots=True)
class _Misfit:
    bound: Bound
    expected: Expected
    use: tuple[Figure, Product] | None = None
    is_near: bool = True
    """The figure's own words, or those of its calculation, chose the row."""


def table_breaches(reading: Reading) -> Iterator[Breach]:
    for kind, tables in ((Kind.FACTOR, reading.pack.factors), (Kind.GRADE, reading.pack.grades)):
        for table in tables:
            if reading.triggers(table) is not None:
                yield from _Judge(reading, table).breaches(kind)
    for limit in reading.pack.limits if not reading.sheet.rejects else ():
        if (pins := reading.triggers(limit)) is not None:
            yield from _Judge(reading, limit).passed_limit(limit, pins)


@dataclass(frozen=True, eq=False)
class _Judge:
    reading: Reading
    table: Values

    @property
    def quantity(self) -> Quantity:
        return self.reading.pack.quantities[self.table.quantity]

    def breaches(self, kind: Kind) -> Iterator[Breach]:
        named = [each for each in self.reading.bound[self.table.quantity] if each.figure.is_taken]
        misfits = [*filter(None, map(self._misfit, named)), *self._unnamed_misfits()]
        reported: set[float] = set()
        for misfit in sorted(misfits, key=lambda each: each.use is None):
            if misfit.bound.value not in reported and not self._is_excused(misfit, named):
                reported.add(misfit.bound.value)
                yield self._breach(kind, misfit)

    def passed_limit(self, limit: Limit, pins: list[Pin]) -> Iterator[Breach]:
        """Only where every value that the design could have is past it."""
        stated = self.reading.stated(limit.quantity)
        stated = [each for each in stated if each.figure.line.part is Part.WORK] or stated
        misfits = [self._misfit_by_itself(each) for each in stated]
        if misfits and all(misfits) and (last := misfits[0 if self.reading.sheet.is_code else -1]):
            others = [each.figure.at for each in stated]
            yield self._breach(_KIND_OF_LIMIT[limit.check], last, (*others, *pins))

    def _admits(self, allowed: Expected, bound: Bound) -> bool:
        figure = bound.figure
        converted = bool(figure.unit and self.table.bound == "exactly" and _is_another_system(bound))
        step = figure.step * bound.value / figure.value if figure.value and self.table.bound == "exactly" else 0.0
        return allowed.admits(bound.value, self.table, converted=converted, step=step)

    def _misfit(self, bound: Bound) -> _Misfit | None:
        """It is judged by each calculation that it goes into, or by its own words if none says what it is for."""
        if self.reading.says(self.table.others, bound.figure.notation):  # Its subscript names a case that is not here.
            return None
        is_placed = False
        for use in self.reading.sheet.uses.get(bound.figure, ())[:_MOST_USES]:
            allowed = self._expected_in(use, bound.figure)
            is_placed = is_placed or bool(allowed)
            if allowed and not self._admits(allowed, bound) and not self._another_fits(use[1], allowed, bound):
                return _Misfit(bound, allowed, use)
        return None if is_placed else self._misfit_by_itself(bound)

    def _expected_in(self, use: tuple[Figure, Product], figure: Figure) -> Expected | None:
        near = use_scopes(*use, figure)
        scopes = [*near, *near_scopes(figure), *wide_scopes(self.reading, use[0].line)]
        return expected(self.reading, self.table, scopes, use[0].line, reach=len(near))

    def _misfit_by_itself(self, bound: Bound) -> _Misfit | None:
        figure = bound.figure
        near = near_scopes(figure)
        scopes = [*near, *wide_scopes(self.reading, figure.line)]
        allowed = expected(self.reading, self.table, scopes, figure.line)
        if allowed is None or self._admits(allowed, bound):
            return None
        use = next(iter(self.reading.sheet.uses.get(figure, ())), None)
        is_near = len(allowed.cases) <= 1 or bool(expected(self.reading, self.table, scopes, figure.line, len(near)))
        return _Misfit(bound, allowed, use, is_near)

    def _another_fits(self, product: Product, allowed: Expected, bound: Bound) -> bool:
        """The right value is there too, so this number is something else."""
        others = (each.literal for each in product.operands if each.literal and each.value != bound.figure.value)
        values = (self.reading.value_as(self.quantity, each) for each in others)
        return any(value and allowed.admits(value, self.table) for value in values)

    def _unnamed_misfits(self) -> Iterator[_Misfit]:
        for figure, result, product in unnamed_figures(self.reading, self.table.quantity):
            bound = Bound(figure, figure.value)
            scopes = [*use_scopes(result, product, figure), *wide_scopes(self.reading, result.line)]
            allowed = expected(self.reading, self.table, scopes, result.line)
            if allowed and not self._admits(allowed, bound) and not self._another_fits(product, allowed, bound):
                yield _Misfit(bound, allowed, (result, product), is_near=False)

    def _is_excused(self, misfit: _Misfit, named: list[Bound]) -> bool:
        figure = misfit.bound.figure
        is_corrected = any(self._admits(misfit.expected, each) for each in named if each.figure.line.part is Part.WORK)
        if self.reading.is_set_aside(figure) or (
            is_corrected and (not misfit.use or self.reading.is_set_aside(misfit.use[0]))
        ):
            return True
        if self._is_safe(misfit):
            return self.table.bound != "exactly" or self.reading.says("@deliberate", self.reading.all_text)
        return self.reading.says("@deliberate", figure.line.text) and not self.reading.says(
            "conservative*", figure.line.text
        )

    def _is_safe(self, misfit: _Misfit) -> bool:
        value, allowed = misfit.bound.value, misfit.expected
        side = self.table.safe or self.quantity.safe
        return {"lower": value < allowed.least, "higher": value > allowed.most}.get(side, False)

    def _breach(self, kind: Kind, misfit: _Misfit, pins: tuple[Pin, ...] = ()) -> Breach:
        figure, allowed = misfit.bound.figure, misfit.expected
        right = self._shown(allowed, misfit.bound)
        cases = " or ".join(allowed.cases) if len(allowed.cases) <= _MOST_CASES_SHOWN else ""
        message = f"The {self.quantity.title} is {figure.shown()} here. {self.reading.pack.name} has {right}"
        message += f"{f' for {cases}' if cases else ''}.{self._effect(misfit)}"
        is_safe = self.table.bound == "exactly" and self._is_safe(misfit)
        if is_safe:
            message += " The difference is on the safe side."
        origins = [each for each in figure.lineage() if each.value == figure.value]
        is_opened = any(each.line.is_opened for each in origins)
        used = [result.at for result, _ in self.reading.sheet.uses.get(figure, ())[:_MOST_USES]]
        used += [each.at for each in self.reading.sheet.worked if each.restates is figure]
        first_use = misfit.use[0].at if misfit.use else next(iter(used), figure.at)
        return Breach(
            Kind.SOURCE_DISAGREES if is_opened else kind,
            self.reading.authority(self.table),
            message,
            figure.at if figure.line.part is Part.WORK else first_use,
            f"Use {right}, or say what permits another value.",
            (*(each.at for each in origins), first_use, *used, *pins, *allowed.pins),
            right,
            proved=self.reading.is_named and misfit.is_near and not is_safe and not is_opened and self._is_used(misfit),
            inferred=not misfit.bound.by_symbol,
        )

    def _is_used(self, misfit: _Misfit) -> bool:
        return bool(misfit.use) or misfit.bound.figure.line.part is Part.WORK

    def _shown(self, allowed: Expected, bound: Bound) -> str:
        """In the figure's own unit."""
        scale = bound.figure.value / bound.value if bound.value else 1.0

        def one(value: float) -> str:
            return bound.figure.shown(value * scale)

        if self.table.bound != "exactly":
            return f"{self.table.bound} {one(allowed.most if self.table.bound == 'at most' else allowed.least)}"
        if len(allowed.spans) > _MOST_CASES_SHOWN:
            return f"set values from {one(allowed.least)} to {one(allowed.most)}"
        return " or ".join(one(low) if low == high else f"{one(low)} to {one(high)}" for low, high in allowed.spans)

    def _effect(self, misfit: _Misfit) -> str:
        """Worked out where the result is a plain product of the figure."""
        if not misfit.use or misfit.expected.least != misfit.expected.most or not misfit.bound.value:
            return ""
        (result, product), figure = misfit.use, misfit.bound.figure
        own = [each for each in product.operands if figure in (*each.figures, each.literal)]
        if (product,) not in result.sums or len(own) != 1 or not misfit.expected.least:
            return ""
        ratio = misfit.expected.least / misfit.bound.value
        return (
            f" With it, {result.shown()} becomes {result.shown(result.value * ratio ** (-1 if own[0].divides else 1))}."
        )


def _is_another_system(bound: Bound) -> bool:
    """Its unit is not the pack's times a power of ten."""
    ratio = abs(bound.figure.value / bound.value) if bound.value else 1.0
    return not f"{ratio:.6e}".startswith("1.000000")

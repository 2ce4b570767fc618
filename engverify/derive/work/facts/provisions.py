"""Reads the provisions of the question or of one evidence item."""

from __future__ import annotations

from engverify.derive.work.facts.changes import attach_change, find_changes
from engverify.derive.work.facts.conditions import attach_conditions, with_steps
from engverify.derive.work.facts.governing import attach_governing
from engverify.derive.work.facts.grids import provisions_in_grid
from engverify.derive.work.facts.provision import Key, Provision
from engverify.derive.work.facts.setting_aside import attach_exclusions
from engverify.derive.work.facts.siblings import group_across_items, group_siblings
from engverify.derive.work.facts.stated import provisions_in
from engverify.derive.work.facts.validity import attach_distant_ranges, attach_own_ranges
from engverify.model.packet import Evidence
from engverify.model.statements import Section
from engverify.notation.units import UnitSystem

__all__ = ["Key", "Provision", "attach_ranges", "read_provisions"]


def read_provisions(section: Section, item: Evidence | None, units: UnitSystem) -> list[Provision]:
    """`item` is None for the question, whose values hold without conditions."""
    found = [provision for sentence in section.sentences for provision in provisions_in(sentence, item, units)]
    if item:
        changes = find_changes(found)
        new_values = [new for _, new in changes]
        group_siblings([provision for provision in found if provision not in new_values], units)
        attach_conditions(found, section, new_values)
        for old, new in changes:
            attach_change(old, new)
        attach_own_ranges(found)
        attach_exclusions(found, section.sentences)
    found += [cell for grid in section.grids for cell in provisions_in_grid(grid, section, item, units)]
    return with_steps(found, section)


def attach_ranges(provisions: list[Provision]) -> None:
    """What one item says about the provisions of another."""
    group_across_items(provisions)
    attach_distant_ranges(provisions)
    attach_governing(provisions, list(dict.fromkeys(provision.sentence for provision in provisions if provision.item)))

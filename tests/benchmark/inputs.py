"""Sound calculations and documents of any size, made from a seeded `random.Random`."""

import csv
import json
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

# A result from two inputs: the formula, its value, and each symbol's unit.
_RELATIONS = (
    ("M{n} = w{n}*L{n}**2/8", lambda w, length: w * length**2 / 8, "w kN/m L m M kN*m"),
    ("F{n} = p{n}*A{n}", lambda p, area: p * area, "p kPa A m^2 F kN"),
    ("U{n} = I{n}*R{n}", lambda current, resistance: current * resistance, "I A R ohm U V"),
    ("v{n} = Q{n}/S{n}", lambda flow, area: flow / area, "Q m^3/s S m^2 v m/s"),
    ("W{n} = P{n}*t{n}", lambda power, time: power * time, "P kW t h W kWh"),
    ("x{n} = N{n}/k{n}", lambda force, stiffness: force / stiffness, "N lbf k lbf/in x in"),
)
_KINDS = "anchor bearing bracket coupling damper flange gasket hanger liner nozzle pedestal saddle shim valve".split()
_SERVICES = "boiler brine caustic condensate coolant diesel effluent nitrogen slurry steam".split()
_PROPERTIES = (("clearance", "mm"), ("test pressure", "kPa"), ("proof load", "kN"), ("wall thickness", "mm"))
_WORDS = (
    "assembly contractor drawing engineer examination fabrication inspection installation material procedure record"
    " repair schedule specimen supplier surface treatment weld witness coating delivery storage marking approval"
).split()


def claims(random, count):
    """One-line claims, no two alike."""
    return [_worked(random, "") for _ in range(count)]


def working(random, steps):
    return "\n".join(_worked(random, f"_{step}") for step in range(steps))


def _worked(random, suffix):
    formula, compute, symbols = random.choice(_RELATIONS)
    first, first_unit, second, second_unit, _, unit = symbols.split()
    a, b = round(random.uniform(2, 90), 1), round(random.uniform(1, 9), 2)
    givens = f"{first}{suffix} = {a} {first_unit}; {second}{suffix} = {b} {second_unit}"
    return f"{givens}; {formula.format(n=suffix).replace('**', '^')} = {compute(a, b):.4g} {unit}"


def case(random, steps):
    """Each step rests on the one before, so the last depends on them all."""
    total = round(random.uniform(20, 90), 1)
    evidence, conclusion = [f"The roof load is P_0 = {total} kN."], []
    for step in range(1, steps + 1):
        load = round(random.uniform(20, 90), 1)
        evidence.append(f"Level {step} adds F_{step} = {load} kN.")
        conclusion.append(f"P_{step} = P_{step - 1} + F_{step} = {total:.1f} + {load} = {total + load:.1f} kN.")
        total += load
    question = f"What is the column load P_{steps}?"
    return "\n".join(("## Question", question, "## Evidence", *evidence, "## Conclusion", *conclusion))


def code_cells(random, steps):
    """Source, printed output and a remark. A cell has five assignments, and a total runs through them all."""
    total, cells = 0.0, [("total_0 = 0.0  # kN", "", "")]
    for n in range(1, steps // 5 + 1):
        width, length, pressure = (round(random.uniform(2, 9), 2) for _ in range(3))
        total += pressure * width * length
        source = (
            f"b_{n} = {width}  # m, given\nL_{n} = {length}  # m, given\nq_{n} = {pressure}  # kPa, given\n"
            f"F_{n} = q_{n} * b_{n} * L_{n}  # kN\ntotal_{n} = total_{n - 1} + F_{n}  # kN\n"
            f'print(f"total_{n} = {{total_{n}:.1f}} kN")'
        )
        cells.append((source, f"total_{n} = {total:.1f} kN\n", f"The total load is now {total:.1f} kN."))
    return cells


def script(random, steps):
    return "\n".join(source for source, *_ in code_cells(random, steps))


def notebook(random, steps):
    cells = []
    for count, (source, printed, remark) in enumerate(code_cells(random, steps), start=1):
        outputs = [{"output_type": "stream", "name": "stdout", "text": printed}] if printed else []
        cells.append({"cell_type": "markdown", "metadata": {}, "source": f"## Bay {count}"})
        cells.append(
            {"cell_type": "code", "metadata": {}, "source": source, "outputs": outputs, "execution_count": count}
        )
        cells.append({"cell_type": "markdown", "metadata": {}, "source": remark})
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def library(random, folder, pages, pages_each=400):
    """Writes PDF standards with one numbered requirement a page. Returns a claim for each, shuffled."""
    folder.mkdir()
    cited = []
    for number, first in enumerate(range(0, pages, pages_each), start=101):
        name = f"PS-{number}"
        canvas = Canvas(str(folder / f"{name}.pdf"), invariant=True)
        canvas.setTitle(f"{name} Plant standard")
        for page in range(min(pages_each, pages - first)):
            clause = f"{page // 20 + 1}.{page % 20 + 1}"
            part, (what, unit) = f"{random.choice(_SERVICES)} {random.choice(_KINDS)}", random.choice(_PROPERTIES)
            requirement = f"the {what} of a {part} shall be at least {random.randrange(5, 900)} {unit}"
            _draw_page(canvas, random, f"{clause} {part.capitalize()}", f"T{requirement[1:]}.")
            cited.append(f"Per {name} §{clause}, {requirement}")
        canvas.save()
    random.shuffle(cited)
    return cited


def _draw_page(canvas, random, heading, requirement):
    canvas.setFont("Helvetica-Bold", 12)
    canvas.drawString(72, 760, heading)
    text = canvas.beginText(72, 736)
    text.setFont("Helvetica", 10)
    text.textLine(requirement)
    for _ in range(8):
        text.textLine()
        for _ in range(4):
            text.textLine("The {} {} is kept with the {} {} for {} and {}.".format(*random.sample(_WORDS, 6)))
    canvas.drawText(text)
    canvas.showPage()


def claims_in(table):
    with table.open(encoding="utf-8") as file:
        return [row["claim"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name

"""The record of pint's answers. After changing a unit, write it again: `python tests/notation/test_measures.py`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from engverify.model.expressions import Unit
from engverify.notation import data, units
from engverify.notation.dimensions import BASES


def asked_of_pint():
    facts = data.table("units")
    names = {*BASES, *(name for _, senses in units._spellings().values() for name in senses)}
    names |= {name for within in facts["senses_within"].values() for senses in within.values() for name in senses}
    for table in ("rivals", "usual"):
        names |= {name for choices in facts[table].values() for name in choices.values()}
    names -= {*facts["rivals"], *facts["temperatures"], *facts["levels"]}
    names |= {base for table in ("temperatures", "levels") for base, *_ in facts[table].values()}
    return {name: units.unit_system().in_base_units(name) for name in sorted(names)}


def test_the_record_is_what_pint_answers():
    # Releases of pint differ in the last figures of measured constants.
    expected = {name: [pytest.approx(scale, rel=1e-8, abs=0), dim] for name, (scale, dim) in asked_of_pint().items()}
    assert json.loads(data.text("measures.json")) == expected, __doc__


def test_a_definition_in_the_settings_overrides_the_record():
    assert units.unit_system(("gas_barrel = 2 * meter ** 3",))._from_pint("gas_barrel").scale == pytest.approx(2)


def test_a_unit_outside_the_record_is_asked_of_pint():
    assert units.unit_system().measure(Unit("thou", (("milliinch", 1),))).scale == pytest.approx(25.4e-6)


def test_a_plain_claim_loads_no_heavy_library():
    code = (
        "import sys, engverify; assert engverify.verify('w = 5 kN/m; L = 6 m; M = wL^2/8 = 22.5 kN*m');"
        "print(*{'numpy', 'pandas', 'pint', 'sympy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split() == []


if __name__ == "__main__":
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(measure)}" for name, measure in asked_of_pint().items())
    Path(data.__file__).with_name("measures.json").write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")

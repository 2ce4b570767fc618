"""Compares the shipped packs with independent packages. An entry is confirmed only by being compared here."""

from unittest import mock

import pytest

from engverify.packs.combinations import combinations_of
from engverify.packs.finding import shipped_packs
from engverify.packs.formulas import formula
from engverify.packs.validation import validate

ENTRIES = {(pack.name, entry.id): entry for pack in map(validate, shipped_packs()) for entry in pack.entries}
COMPARISONS = {}


def confirms(package, pack, *ids):
    def register(compare):
        COMPARISONS.update({(pack, each): (package, compare) for each in ids})
        return compare

    return register


def by_case(entry):
    return {row.case or row.when[0].split("|")[0]: set(row.amounts) for row in entry.rows}


def worked(entry, **given):
    (row,) = entry.rows
    return formula(row.value).value(given)


def test_the_confirmed_entries_are_those_that_are_compared():
    claimed = {key: entry.confirmed_by for key, entry in ENTRIES.items() if entry.confirmed_by}
    assert claimed == {key: package for key, (package, _) in COMPARISONS.items()}


@confirms("pyaisc360", "AISC 360", "resistance-factors", "safety-factors")
def steel_factors(entry):
    from pyaisc360 import chapter_d, chapter_e, chapter_f, chapter_g, chapter_j

    prefix, index = ("PHI_", 0) if entry.quantity == "phi" else ("OMEGA_", 1)

    def theirs(chapter, *names):
        return {getattr(chapter, prefix + name) for name in names}

    assert by_case(entry) == {
        "tensile yielding": theirs(chapter_d, "T_YIELDING"),
        "tensile rupture": theirs(chapter_d, "T_RUPTURE"),
        "block shear": theirs(chapter_j, "RUPTURE"),
        "shear rupture": theirs(chapter_j, "RUPTURE"),
        "shear yielding": theirs(chapter_j, "SHEAR_YIELDING"),
        "flexure": theirs(chapter_f, "B"),
        "compression": theirs(chapter_e, "C"),
        "web shear": theirs(chapter_g, "V", "V_ROLLED"),
        "bolts": theirs(chapter_j, "BOLT"),
        "slip": {chapter_j.slip_factors(hole)[index] for hole in chapter_j.HoleType},
        "fillet welds": theirs(chapter_j, "WELD"),
        "partial-penetration welds": theirs(chapter_j, "WELD", "WELD_PJP_TENSION"),
        "bearing on concrete": theirs(chapter_j, "CONCRETE"),
        "web local yielding": theirs(chapter_j, "SHEAR_YIELDING"),
        "web crippling": theirs(chapter_j, "RUPTURE"),
    }


@confirms("pyaisc360", "AISC 360", "yield-stress", "tensile-strength")
def steel_grades(entry):
    from pyaisc360.materials import GRADES

    for case, values in by_case(entry).items():
        name = case.replace("Grade", "Gr.")
        assert values == {getattr(steel, entry.quantity) for key, steel in GRADES.items() if key.split(" (")[0] == name}


@confirms("pyaisc360", "AISC 360", "bolt-shear", "bolt-tension")
def bolts(entry):
    from pyaisc360.chapter_j import BoltGroup, ThreadCondition, nominal_bolt_stress

    groups = {"A307": BoltGroup.A307, "A325": BoltGroup.GROUP_A, "A490": BoltGroup.GROUP_B}
    for case, values in by_case(entry).items():
        threads = ThreadCondition.INCLUDED if "in the shear plane" in case else ThreadCondition.EXCLUDED
        assert values == {nominal_bolt_stress(groups[case[:4]], threads)[entry.quantity == "Fnv"]}


@confirms("efficalc", "AISC 360", "plastic-moduli", "moments-of-inertia", "areas")
def sections(entry):
    from efficalc.sections import get_aisc_wide_flange

    for name, values in by_case(entry).items():
        assert values == {getattr(get_aisc_wide_flange(name.upper()), entry.quantity.replace("Ag", "A"))}


@confirms("asce7", "ASCE 7", "strength-2016", "allowable-2016")
def load_combinations(entry):
    import runpy

    from ceng.load import Combination

    # Their matrices of factors are enough, and compiling a function for each takes many seconds.
    with mock.patch.object(Combination, "_init_call_handler", autospec=True) as made:
        runpy.run_module("asce7.v2016.chapter2")
    theirs = [call.args[0] for call in made.call_args_list]
    wanted = theirs[:5] if entry.basis == "strength" else theirs[5:]
    rows = (zip(each._identifiers, row, strict=True) for each in wanted for row in each.matrix)
    assert factor_sets(each.items() for each in combinations_of(entry)) == factor_sets(rows)


def factor_sets(combinations):
    return {frozenset((load, round(float(factor), 4)) for load, factor in each if factor) for each in combinations}


@confirms("asce7", "ASCE 7", "snow-importance", "seismic-importance")
def importance(entry):
    from asce7.v2016.chapter1 import LoadType, importance_factor

    load = LoadType.snow if entry.quantity == "Is" else LoadType.seismic
    assert by_case(entry) == {f"Risk Category {r}": {importance_factor(r, load)} for r in ("I", "II", "III", "IV")}


@confirms("concretedesignpy", "ACI 318", "reduction-by-strain")
def reduction_by_strain(entry):
    from concretedesignpy.provision import calculate_strength_reduction_factor

    for strain in (0.001, 0.002, 0.003, 0.004, 0.0048):
        assert worked(entry, strain=strain) == pytest.approx(
            calculate_strength_reduction_factor(strain, 0.002, "others")
        )


@confirms("concretedesignpy", "ACI 318", "stress-block")
def stress_block(entry):
    from concretedesignpy.provision import calculate_beta_one

    for psi, megapascals in ((3000, 21), (4000, 28), (5000, 35), (6000, 42), (7000, 49), (10000, 70)):
        assert worked(entry, fc=psi) == pytest.approx(calculate_beta_one(megapascals)["value"])


@confirms("structuralcodes", "EN 1992-1-1", "concrete-factor", "design-compression")
def concrete(entry):
    from structuralcodes.materials.concrete import ConcreteEC2_2004

    theirs = ConcreteEC2_2004(fck=30)
    assert worked(entry, fck=30) == pytest.approx(theirs.fcd() if entry.quantity == "fcd" else theirs.gamma_c)


@confirms("structuralcodes", "EN 1992-1-1", "steel-factor", "design-yield")
def reinforcement(entry):
    from structuralcodes.materials.reinforcement import ReinforcementEC2_2004

    theirs = ReinforcementEC2_2004(fyk=500, Es=200_000, ftk=550, epsuk=0.05)
    assert worked(entry, fyk=500) == pytest.approx(theirs.fyd() if entry.quantity == "fyd" else theirs.gamma_s)


@confirms("structuralcodes", "EN 1992-1-1", "tensile-strength", "modulus")
def concrete_properties(entry):
    from structuralcodes.codes import ec2_2004

    for name, values in by_case(entry).items():
        fck = int(name[1:3])
        theirs = round(ec2_2004.fctm(fck), 1) if entry.quantity == "fctm" else round(ec2_2004.Ecm(fck + 8) / 1000)
        assert values == {theirs}


@confirms("blue-prints", "EN 1992-1-1", "cylinder-strength")
def concrete_classes(entry):
    from blueprints.materials.concrete import ConcreteMaterial, ConcreteStrengthClass

    for name, values in by_case(entry).items():
        assert values == {ConcreteMaterial(concrete_class=ConcreteStrengthClass(name)).f_ck}


@confirms("blue-prints", "EN 1992-1-1", "reinforcement")
def reinforcement_grades(entry):
    from blueprints.materials.reinforcement_steel import ReinforcementSteelMaterial, ReinforcementSteelQuality

    for name, values in by_case(entry).items():
        assert values == {
            ReinforcementSteelMaterial(steel_quality=ReinforcementSteelQuality(name.replace("*", "B"))).f_yk
        }


@pytest.mark.parametrize("key", COMPARISONS, ids=" ".join)
def test_entry_agrees_with_its_package(key):
    COMPARISONS[key][1](ENTRIES[key])

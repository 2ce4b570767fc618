import pytest

from engverify import InputError
from engverify.magics.arguments import split


@pytest.mark.parametrize(
    ("line", "claim", "options"),
    [
        ("""12'-6"  =  150 in""", """12'-6"  =  150 in""", {"mode": None, "report": None}),
        ("5 --3 = 8 --x", "5 --3 = 8 --x", {}),
        ("""--blind 6" = 0.5'""", """6" = 0.5'""", {"mode": "blind"}),
        ("case.md --direct --as-quoted", "case.md", {"mode": "direct", "as_quoted": True}),
        ("""--edition "ACI 318-19" --edition='EN 1992' x = 1""", "x = 1", {"edition": ["ACI 318-19", "EN 1992"]}),
        (r"x = 1 --sources C:\codes --budget=5", "x = 1", {"sources": [r"C:\codes"], "budget": 5.0}),
        ("--report M = 5 kN·m", "M = 5 kN·m", {"report": ""}),
        ("--report 1.5 m = 150 cm", "1.5 m = 150 cm", {"report": ""}),
        ("--report case.md", "case.md", {"report": ""}),
        ("--report case.md --direct", "case.md", {"report": "", "mode": "direct"}),
        ("--report out.md case.md", "case.md", {"report": "out.md"}),
        ("x = 1 --report out.md", "x = 1", {"report": "out.md"}),
        ("x = 1 --report --blind", "x = 1", {"report": "", "mode": "blind"}),
    ],
)
def test_options_come_out_and_the_claim_stays_as_typed(line, claim, options):
    parsed, text = split(line, claim_expected=True)
    assert text == claim
    assert vars(parsed).items() >= options.items()


def test_on_a_cell_magics_line_any_word_after_report_is_its_path():
    assert split("--report checks", claim_expected=False)[0].report == "checks"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x = 1 --blnd", "unknown option --blnd; did you mean --blind"),
        ("x = 1 --sources", "--sources: expected one argument"),
        ("x = 1 --budget soon", "invalid float value"),
        ("x = 1 --blind --direct", "not allowed with"),
        ("x = 1 --edition ACI 318-19", "put a value with spaces in quotes"),
    ],
)
def test_a_bad_option_is_named(line, message):
    with pytest.raises(InputError, match=message):
        split(line, claim_expected=True)

import re
import shlex
from argparse import ArgumentParser
from pathlib import Path

import pytest
from notation.judging import outcome_of

from engverify.options import add_review_options
from engverify.settings import load_settings


@pytest.fixture
def page(repository):
    return lambda name: (repository / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)\n```$", text, re.MULTILINE | re.DOTALL)


def test_the_rules_page_is_current(cli, page):
    assert page("docs/rules.md") == cli("explain", "--format", "md").out, (
        "engverify explain --format md > docs/rules.md"
    )


def test_the_readmes_example_passes_and_ci_runs_its_test_command(cli, page):
    example, tests = blocks(page("README.md"), "sh")[:2]
    assert cli(*shlex.split(example.partition(".venv/bin/engverify ")[2])).code == 0
    assert tests in page(".ci/run")


def test_the_usage_pages_python_and_settings_work(page):
    (python,), (settings,) = blocks(page("docs/usage.md"), "python"), blocks(page("docs/usage.md"), "toml")
    exec(python, {})
    assert Path("outputs/moment.md").is_file()
    Path("sources").mkdir()
    Path("engverify.toml").write_text(settings)
    assert load_settings().jurisdiction == "Ontario"


def test_every_option_is_documented(ipython, page):
    for action in add_review_options(ArgumentParser()):
        assert action.option_strings[0] in page("docs/usage.md")
        assert action.option_strings[0] in ipython.find_magic("verify").__doc__


def test_links_lead_somewhere(repository):
    for path in (repository / "README.md", *(repository / "docs").glob("*.md")):
        targets = re.findall(r"\]\((?!http)([\w./-]+)(?:#[\w-]+)?\)", path.read_text(encoding="utf-8"))
        assert [target for target in targets if not (path.parent / target).exists()] == [], path.name


@pytest.mark.parametrize(("block", "outcome"), [("claims", "holds"), ("ambiguous", "ambiguous")])
def test_the_notation_pages_examples_come_out_as_it_says(page, block, outcome):
    claims = blocks(page("docs/notation.md"), block)[0].splitlines()
    assert {claim: outcome_of(claim) for claim in claims} == dict.fromkeys(claims, outcome)

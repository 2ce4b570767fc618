from pathlib import Path

import pytest

from engverify import InputError
from engverify.settings import Settings, load_settings


def write(text):
    Path("engverify.toml").write_text(text, encoding="utf-8")


def test_sources_default_to_the_folder_of_that_name_if_there_is_one():
    assert load_settings() == Settings()
    Path("sources").mkdir()
    assert load_settings().sources == (Path("sources"),)


def test_the_file_is_found_from_a_subfolder_and_its_paths_are_its_own(folder, monkeypatch):
    Path("codes").mkdir()
    Path("calcs").mkdir()
    write('sources = ["codes"]\nunits = ["pallet = 1200 * kg"]\njurisdiction = "Ontario"\neditions = ["A"]\nbudget = 5')
    monkeypatch.chdir(folder / "calcs")
    assert load_settings() == Settings((Path("../codes"),), ("pallet = 1200 * kg",), "Ontario", ("A",), 5.0)


def test_an_option_takes_the_place_of_its_setting():
    Path("codes").mkdir()
    write('jurisdiction = "Ontario"\neditions = ["A"]\nbudget = 5')
    settings = load_settings(sources="codes", editions="B", budget=9)
    assert settings == Settings((Path("codes"),), (), "Ontario", ("B",), 9.0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budget = ", "Invalid value"),
        ('edition = ["A"]', "unknown setting 'edition'; did you mean 'editions'"),
        ("[zzz]", "the settings are budget, documents, editions"),
        ('sources = "codes"', "sources must be a list of text"),
        ('sources = ["gone"]', "'gone' is not a folder"),
        ("editions = [2019]", "editions must be a list of text"),
        ('units = ["pallet"]', "'pallet' is not a one-line definition"),
        ('units = ["a = m\\n@import other.txt"]', "is not a one-line definition"),
        ("jurisdiction = 3", "jurisdiction must be text"),
        *((f"budget = {value}", "budget must be a number of seconds") for value in ("0", "nan", "inf", "true", '"9"')),
    ],
)
def test_a_bad_setting_is_named_with_its_file(text, message):
    write(text)
    with pytest.raises(InputError, match=f"^engverify.toml: .*{message}"):
        load_settings()

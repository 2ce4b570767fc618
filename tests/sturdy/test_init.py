import tomllib
from pathlib import Path

from engverify import verify


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_starters_case_passes_against_its_sources(cli, monkeypatch):
    assert cli("init", "new/project").code == 0
    monkeypatch.chdir("new/project")
    report = verify("beam.md", mode="direct")
    assert (report.verdict, report.to_dict()["scope"]) == ("PASS", "conclusion against 2 opened sources")


def test_nothing_is_overwritten_nor_written_through_a_link(cli):
    Path("engverify.toml").write_text("mine")
    Path("tour.ipynb").symlink_to("elsewhere")
    run = cli("init")
    assert (run.code, run.out.count("Kept"), Path("engverify.toml").read_text()) == (0, 2, "mine")
    assert not Path("elsewhere").exists()
    assert Path("beam.md").is_file()


def test_a_file_in_place_of_the_folder_is_named(cli):
    Path("taken").write_text("mine")
    run = cli("init", "taken")
    assert (run.code, run.err, Path("taken").read_text()) == (2, "engverify: taken: is not a folder\n", "mine")


def test_the_command_alone_says_how_to_start(cli):
    run = cli()
    assert (run.code, "To start" in run.err) == (2, True)


def test_a_wheel_carries_each_sample_that_the_starter_takes_from_the_repository(cli, repository):
    cli("init")
    build = tomllib.loads((repository / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]["build"]
    carried = {name.removeprefix("notebooks/") for name in build["targets"]["wheel"]["force-include"]}
    assert files_in(".") == carried | {"engverify.toml", "beam.md"}

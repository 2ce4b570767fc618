from pathlib import Path

import pytest


def test_the_list_says_what_each_file_is_or_why_it_cannot_be_read(cli, sources):
    (sources / "broken.pdf").write_bytes(b"%PDF")
    Path("engverify.toml").write_text('[documents."gone.pdf"]\nedition = "B"')
    broken, cover, _ = cli("sources", "--format", "json").objects
    assert broken["problem"] and (cover["file"], cover["edition"], cover["problem"]) == (
        "sources/cover.md",
        "2021",
        None,
    )
    run = cli("sources", "list")
    assert (run.code, "CS-12 Concrete cover standard" in run.out, "gone.pdf" in run.err) == (0, True, True)


@pytest.mark.parametrize("citation", ["CS-12 §4.1", "4.1", "cover.md:9", "section 4.1 of the concrete cover standard"])
def test_show_prints_the_lines_with_their_numbers(cli, sources, citation):
    assert "9  The cover of slabs" in cli("sources", "show", *citation.split()).out


def test_show_takes_a_file_name_with_spaces(cli, sources):
    (sources / "my notes.md").write_text("Use \x1b[2Jwax.")
    assert "1  Use" in (shown := cli("sources", "show", "my notes.md").out) and "\x1b" not in shown


def test_search_prints_the_best_first(cli, sources):
    (found,) = cli("sources", "search", "gearbox", "oil", "--format", "json").objects
    assert (found["clause"], found["lines"][-1]) == ("2.1", {"line": 5, "text": "The gearbox holds 3 L of oil."})
    assert [
        found["clause"] for found in cli("sources", "--format", "json", "search", "cover", "--in", "§4.1").objects
    ] == ["4.1"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("show", "CS-12 §9.9"), 1, "has no clause 9.9"),
        (("show", "../engverify.toml"), 1, "No file name or title"),
        (("show", " "), 1, "Name the document"),
        (("search", "zebra"), 1, "No passage matches"),
        (("search", "oil", "--in", "XY-9"), 1, "matches XY-9"),
        (("search", "oil", "--limit", "0"), 2, "above 0"),
        (("--sources", "gone"), 2, "not a folder"),
    ],
)
def test_failures_say_why(cli, sources, arguments, code, message):
    run = cli("sources", *arguments)
    assert (run.code, run.out, message in run.err) == (code, "", True)


def test_folders_may_be_named_before_or_after_the_action(cli):
    assert cli("sources").code == 2
    for name in "ab":
        Path(name).mkdir()
        Path(name, "x.md").write_text(name)
    listed = cli("sources", "--sources", "a", "list", "--sources", "b", "--format", "json").objects
    assert [document["file"] for document in listed] == ["a/x.md", "b/x.md"]

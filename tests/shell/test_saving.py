import errno
import json
import os
from pathlib import Path

import nbformat
import pytest
from shell.samples import CASE, report_of

from engverify import InputError, verify
from engverify.report.saving import slug


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Poutre à côté: M = wL²/8", "poutre-a-cote-m-wl2-8"), ("../../x", "x"), ("σ ≤ ∞", "claim"), ("a" * 99, "a" * 60)],
)
def test_slug(title, expected):
    assert slug(title) == expected


def test_the_default_name_is_reused_only_for_the_same_target():
    assert report_of().save() == report_of().save() == Path("outputs/case-verification.ipynb")
    assert report_of(target="other/case.md").save() == Path("outputs/case-2-verification.ipynb")


@pytest.mark.parametrize("name", ["a/b/report.ipynb", "report.md", "report.json"])
def test_an_earlier_report_is_replaced(name):
    report_of(title="First").save(name)
    assert "Second" in report_of(title="Second").save(name).read_text(encoding="utf-8")


def test_a_report_that_someone_has_written_in_is_kept():
    path = report_of().save()
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("Checked on site."))
    nbformat.write(notebook, path)
    assert report_of().save() != path
    with report_of().save("report.md").open("a", encoding="utf-8") as file:
        file.write("Checked on site.\n")
    for edited in (path, Path("report.md")):
        with pytest.raises(InputError, match="has been edited"):
            report_of().save(edited)
        assert "Checked on site." in edited.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["notes.md", "notes.json", "notes.ipynb"])
def test_another_file_is_replaced_only_when_asked(name):
    Path(name).write_text("[1]")
    with pytest.raises(InputError, match="is not an engverify report"):
        report_of().save(name)
    assert Path(name).read_text() == "[1]"
    assert "PASS" in report_of().save(name, overwrite=True).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["case.md", "sources/../case.md", "link.md", "sources/uncited.md"])
def test_the_artifact_and_the_sources_are_never_replaced(name):
    Path("sources").mkdir()
    for file in ("case.md", "sources/uncited.md"):
        Path(file).write_text(CASE, encoding="utf-8")
    os.link("case.md", "link.md")
    with pytest.raises(InputError, match="never replaces"):
        verify("case.md", mode="direct").save(name, overwrite=True)
    assert Path(name).read_text(encoding="utf-8") == CASE


def test_a_full_disk_leaves_the_earlier_report_and_nothing_else(monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = report_of(title="First").save("report.json")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"report\.json: .*No space left"):
        report_of(title="Second").save(path)
    assert json.loads(path.read_bytes())["intake"]["title"] == "First"
    assert list(Path().iterdir()) == [path]


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match=r"not as \.pdf"):
        report_of().save("report.pdf")

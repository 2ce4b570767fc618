import pytest
from shell.conftest import cli, folder  # noqa: F401

from engverify.library.index import entries

STANDARD = """\
# CS-12 Concrete cover standard

Edition: 2021

## 4 Cover

### 4.1 Slabs

The cover of slabs shall be at least 25 mm, plus the allowance in Table 4.3.

### 4.2 Walls

(a) Retaining walls shall have a cover of at least 40 mm, except as paragraph (b) of this section allows.

(b) Temporary works may follow §4.1.

### 4.4 Tolerances

Table 4.3: Allowances

| Work | Allowance (mm) |
|---|---|
| Precast | 5 |
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGVERIFY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "source-index"


@pytest.fixture
def sources(folder):  # noqa: F811
    sources = folder / "sources"
    sources.mkdir()
    (sources / "cover.md").write_text(STANDARD, encoding="utf-8")
    (sources / "p100.md").write_text("# Acme pump manual\n\n## 2.1 Oil\n\nThe gearbox holds 3 L of oil.\n")
    return sources


@pytest.fixture
def restart():
    """Forgets what a new process would not know."""

    def forget():
        entries.entry_for.cache_clear()

    return forget


@pytest.fixture
def reads(monkeypatch):
    """The bytes of each file that is parsed."""
    seen, read = [], entries.read_content
    monkeypatch.setattr(entries, "read_content", lambda suffix, data: (seen.append(data), read(suffix, data))[1])
    return seen

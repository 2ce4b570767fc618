"""`pytest --engverify` collects notebooks and cases as tests. Without that option this does nothing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("engverify").addoption
    add("--engverify", action="store_true", help="check notebooks and case files with engverify")
    add(
        "--fail-on",
        dest="engverify_fail_on",
        choices=("contradicted",),
        help="fail only work that was shown to be wrong",
    )
    add("--engverify-as-quoted", action="store_true", help="accept a case's quotes of documents not in the sources")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Calculation | None:
    if not parent.config.getoption("engverify") or file_path.suffix.lower() not in (".ipynb", ".md"):
        return None
    from engverify.batch import is_case
    from engverify.report.seals import saved_report
    from engverify.settings import load_settings

    is_source = any(file_path.is_relative_to(folder.resolve()) for folder in load_settings().sources)
    if is_source or saved_report(file_path) or (file_path.suffix.lower() == ".md" and not is_case(file_path)):
        return None
    return Calculation.from_parent(parent, path=file_path)


class Calculation(pytest.File):
    def collect(self) -> Iterator[Verification]:
        yield Verification.from_parent(self, name="engverify")


class Verification(pytest.Item):
    def runtest(self) -> None:
        from engverify import InputError, verify
        from engverify.batch import fails

        try:
            report = verify(self.path, as_quoted=self.config.getoption("engverify_as_quoted"))
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if fails(report, self.config.getoption("engverify_fail_on")):
            pytest.fail(repr(report), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.path.name

"""The `engverify` command."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from engverify import artifacts
from engverify.model.errors import InputError
from engverify.options import add_review_options, settings_from


def main() -> int:
    from engverify.api import verify_artifact

    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["check"])
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--claim", action="append", default=[])
    parser.add_argument("--claims-from", type=Path)
    add_review_options(parser)
    options = parser.parse_intermixed_args()
    settings, code = settings_from(options), 0
    claims = [artifacts.from_text(claim) for claim in options.claim]
    for item in [*options.targets, *claims, *(artifacts.claims_in(options.claims_from) if options.claims_from else [])]:
        try:
            report = verify_artifact(
                artifacts.from_file(item) if isinstance(item, str) else item, settings, options.mode
            )
            print(json.dumps(report.to_dict(), ensure_ascii=False))
            code = max(code, int(report.verdict != "PASS"))
        except Exception as error:
            message = str(error) if isinstance(error, InputError) else f"internal error: {error!r}"
            print(json.dumps({"target": item if isinstance(item, str) else item.text, "error": message}))
            code = 2
    return code

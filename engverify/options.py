"""The options that `engverify check` and the magics share."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace

from engverify.settings import Settings, load_settings

DEFAULT_REPORT = ""


def add_review_options(parser: ArgumentParser) -> list[Action]:
    modes = parser.add_mutually_exclusive_group()
    add = parser.add_argument
    return [
        modes.add_argument(
            "--direct", dest="mode", action="store_const", const="direct", help="check here (the default for a claim)"
        ),
        modes.add_argument(
            "--blind",
            dest="mode",
            action="store_const",
            const="blind",
            help="check in a fresh, confined kernel that never sees the reasoning (the default for a case)",
        ),
        add("--sources", action="append", metavar="DIR", help="a folder of cited documents (default: ./sources)"),
        add("--as-quoted", action="store_true", help="accept a case's quotes of documents that are not in the sources"),
        add("--run", action="store_true", help="also run a notebook or script, in a fresh kernel on a scratch copy"),
        add("--jurisdiction", metavar="NAME", help="where the work must comply"),
        add("--edition", action="append", metavar="TEXT", help='an edition that governs, such as "ACI 318-19"'),
        add(
            "--budget",
            type=float,
            metavar="SECONDS",
            help="the time that each review, model or --run may take (default: 60)",
        ),
        add(
            "--model",
            nargs="?",
            const=True,
            metavar="VENDOR/NAME",
            help="also send the blind packet to a language model (default: those that `engverify doctor` lists)",
        ),
        add("--format", choices=("text", "md", "json"), help="how to print the result"),
        add(
            "--report",
            nargs="?",
            const=DEFAULT_REPORT,
            metavar="PATH",
            help="save it as .ipynb, .html, .md, .csv or .json, or in a folder (default: outputs/)",
        ),
    ]


def settings_from(options: Namespace) -> Settings:
    return load_settings(
        sources=options.sources,
        as_quoted=options.as_quoted,
        jurisdiction=options.jurisdiction,
        editions=options.edition,
        budget=options.budget,
        run=options.run,
        model=options.model,
    )

"""The command's arguments. Kept apart from its work, so that `engverify --help` imports none of the library."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser
from collections.abc import Callable


def add_sources_arguments(parser: ArgumentParser, count: Callable[[str], int]) -> None:
    parser.epilog = "Exit status: 0 if done, 1 if nothing was found or fetched, 2 if the input was unusable."
    _add_shared(parser, "sources")
    parser.set_defaults(format="text")
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    listing = actions.add_parser("list", help="index the documents, and say what each is (the default)")
    search = actions.add_parser("search", help="find the passages that match some words")
    search.add_argument("words", nargs="+", metavar="WORD")
    search.add_argument("--in", dest="within", metavar="DOCUMENT", help="search one document or clause, named as cited")
    search.add_argument("--limit", type=count, default=5, metavar="N", help="how many passages to show (default: 5)")
    show = actions.add_parser("show", help="print a clause, table or page, as a check reads it")
    show.add_argument("words", nargs="+", metavar="CITATION", help='such as "49 CFR 192.111" or "spec.pdf p. 12"')
    fetch = actions.add_parser("fetch", help="download a document into the first source folder")
    fetch.add_argument("link", metavar="URL|DOI")
    for action in (listing, search, show, fetch):
        # An action's list would replace the one gathered before the action's name.
        _add_shared(action, "more_sources")


def _add_shared(parser: ArgumentParser, folders: str) -> None:
    add = parser.add_argument
    add("--sources", dest=folders, action="append", default=[], metavar="DIR", help="a folder (default: ./sources)")
    add("--format", choices=("text", "json"), default=SUPPRESS, help="json prints one object a line")

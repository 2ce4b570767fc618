"""Takes the options out of a magic's line and leaves the claim as typed. A shell's splitter would fail on `12'-6"`."""

from __future__ import annotations

import re
from argparse import Action, ArgumentParser, Namespace
from difflib import get_close_matches
from functools import cache
from typing import Any, NoReturn

from engverify.artifacts import names_a_file
from engverify.model.errors import InputError
from engverify.options import add_review_options
from engverify.proof.arguments import command
from engverify.reviewers.roles import is_model

_OPTION = re.compile(r"(?<!\S)--[a-z][a-z-]+(?=[\s=]|$)")
_VALUE = re.compile(r"""(?:=|\s+(?!--))(?:"([^"]*)"|'([^']*)'|([^\s"']\S*))(?!\S)""")
_OPERATOR = re.compile(r"\s*(?:[=<>≤≥≈+×*·/^]|[-−] |is\b)")
_REPORT_PATH = re.compile(r".*(?:\.ipynb|\.md|\.json|\.html|\.csv|/)|[\w./\\~-]+\.[a-z]+", re.IGNORECASE)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


@cache
def _parser() -> tuple[ArgumentParser, dict[str, Action]]:
    parser = _Parser(add_help=False)
    actions = [*add_review_options(parser), parser.add_argument("--panel", action="store_true")]
    actions.append(parser.add_argument("--prove", action="store_true"))
    actions.append(parser.add_argument("--command", dest="proof", type=command))
    actions += [parser.add_argument(name, action="store_true") for name in ("--doctor", "--env")]
    return parser, {action.option_strings[0]: action for action in actions}


def completions(_shell: object, event: Any) -> list[str]:
    """With nothing to offer, IPython goes on to complete variables and files."""
    before = event.text_until_cursor.split()
    typed = before[-1] if before and not event.text_until_cursor.endswith(" ") else ""
    return [name for name in _parser()[1] if name.startswith(typed)] if typed.startswith("-") else []


def split(line: str, *, claim_expected: bool) -> tuple[Namespace, str]:
    """The options, and the text that stands before, between or after them."""
    parser, actions = _parser()
    arguments, pieces, position = [], [], 0
    while option := _OPTION.search(line, position):
        name = option[0]
        if name not in actions:
            close = get_close_matches(name, actions, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the options are {', '.join(actions)}"
            raise InputError(f"unknown option {name}; {hint}")
        pieces.append(line[position : option.start()].strip())
        position = option.end()
        value = _VALUE.match(line, position)
        if value and _takes(actions[name], value, claim_may_follow=claim_expected and not any(pieces)):
            name, position = f"{name}={_unquoted(value)}", value.end()
        arguments.append(name)
    texts = list(filter(None, (*pieces, line[position:].strip())))
    if len(texts) > 1:
        raise InputError(f"an option stands inside the claim, before '{texts[1]}'; put a value with spaces in quotes")
    return parser.parse_args(arguments), "".join(texts)


def _takes(action: Action, value: re.Match[str], *, claim_may_follow: bool) -> bool:
    if value[0].startswith("="):
        return True
    if action.dest == "model" and claim_may_follow:
        return _names_a_model(_unquoted(value), value.string[value.end() :])
    if action.nargs == "?" and claim_may_follow:  # In `--report M = 5 kN·m`, M is not a path.
        words_left = value.string[value.end() :].split()
        return bool(_REPORT_PATH.fullmatch(_unquoted(value))) and not all(map(_OPTION.match, words_left))
    return action.nargs != 0


def _names_a_model(word: str, rest: str) -> bool:
    """In `--model wL/2 = 15 kN` and `--model cases/beam.md`, what follows the option is the work."""
    return is_model(word) and not names_a_file(word) and not _OPERATOR.match(rest)


def _unquoted(value: re.Match[str]) -> str:
    return next(group for group in value.groups() if group is not None)

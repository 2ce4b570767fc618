"""IPython takes any line that ends in `?` for a help request. A claim may be a question, so ours are exempt."""

from __future__ import annotations

import re
from tokenize import TokenInfo
from typing import Any

from IPython.core.inputtransformer2 import HelpEnd

LINE_MAGIC = re.compile(r"\s*(?P<assignment>[^%#'\"=]+=\s*)?%verify\s+(?=[^?\s])")


class _HelpEndExceptClaims(HelpEnd):
    @classmethod
    def find(cls, tokens_by_line: list[list[TokenInfo]]) -> Any:
        others = [tokens for tokens in tokens_by_line if not (tokens and LINE_MAGIC.match(tokens[0].line))]
        return super().find(others)  # type: ignore[no-untyped-call]


def allow_questions(shell: Any) -> None:
    _swap(shell, HelpEnd, _HelpEndExceptClaims)


def restore_help(shell: Any) -> None:
    _swap(shell, _HelpEndExceptClaims, HelpEnd)


def _swap(shell: Any, old: type, new: type) -> None:
    transformers = shell.input_transformer_manager.token_transformers
    transformers[:] = [new if each is old else each for each in transformers]

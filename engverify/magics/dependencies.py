"""The cells that gave a claim's variables their values."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from engverify.magics.history import runs_in


def cells_behind(shell: Any, names: Iterable[str]) -> list[str]:
    """The last input to set each name, and so on back through the names that those inputs read."""
    wanted, found = set(names), []
    for run in reversed(runs_in(shell)) if wanted else ():
        try:
            nodes = list(ast.walk(ast.parse(shell.transform_cell(run.source))))
        except (SyntaxError, ValueError):
            continue
        stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        stored |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        if stored & wanted:
            found.append(run.source)
            wanted = (wanted | {node.id for node in nodes if isinstance(node, ast.Name)}) - stored
    return found[::-1]

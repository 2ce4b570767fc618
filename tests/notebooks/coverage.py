"""Measures how many of the top-level scalar assignments in a folder of notebooks are re-derived.

    python -P tests/notebooks/coverage.py FOLDER [-v]

Each name assigned outside functions and classes counts once for its line, inputs included. Loop variables, figures,
names for units, and values known to be strings, containers or arrays do not count. An assignment with no value counts
as a missed scalar, unless its name is used as an object (called, indexed, looped over, or asked for an attribute that
no quantity has) or it is arithmetic on an array. A value read from a saved output is never counted as re-derived.
"""

import ast
import sys
from collections import Counter
from pathlib import Path

from engverify.derive.audit import steps
from engverify.derive.audit.outputs import follow_notebook
from engverify.derive.program import follow_program
from engverify.derive.program.trace import Op
from engverify.derive.program.values import is_array
from engverify.reading.notebooks.files import read_notebook

OF_A_NUMBER = {"magnitude", "m", "units", "to", "ito", "m_as", "to_base_units", "value", "prefix", "real", "imag"}


def object_names(cells):
    names = set()
    for part in (part for code in cells for statement in code.body for part in ast.walk(statement)):
        match part:
            case ast.Attribute(value=ast.Name(id=name), attr=attribute) if attribute not in OF_A_NUMBER:
                names.add(name)
            case ast.Call(func=ast.Name(id="len"), args=[ast.Name(id=name)]):
                names.add(name)
            case ast.Call(func=ast.Name(id=name)) | ast.Subscript(value=ast.Name(id=name)):
                names.add(name)
            case ast.For(iter=ast.Name(id=name)) | ast.comprehension(iter=ast.Name(id=name)):
                names.add(name)
    return names


def non_scalars(trace, objects):
    found = set()
    for node in trace.nodes:
        is_elementwise = node.op in (Op.NAME, Op.OPERATOR) and not found.isdisjoint(node.arguments)
        is_object = node.op is Op.NAME and node.name in objects
        if is_array(node) or (node.value is None and (is_elementwise or is_object)):
            found.add(node)
    return found


def measure(notebook):
    followed = follow_notebook(notebook)
    others = non_scalars(followed.trace, object_names(followed.cells))
    scalars = [each for each in steps.top_level(followed.trace) if each.node not in others]
    unaided = {each.site for each in steps.top_level(follow_program(followed.cells)) if each.node.value is not None}
    return Counter(
        scalars=len(scalars),
        rederived=sum(each.node.value is not None and not each.node.supplied for each in scalars),
        unaided=sum(each.site in unaided for each in scalars),
        read=sum(each.node.supplied for each in scalars),
    )


def main(folder, verbose):
    total = Counter()
    for path in sorted(Path(folder).rglob("*.ipynb")):
        counts = measure(read_notebook(path.read_text(encoding="utf-8"), path.name))
        total += counts
        if verbose and counts["rederived"] < counts["scalars"]:
            print(f"{path.name}: {counts['rederived']} of {counts['scalars']}")
    scalars = total["scalars"] or 1
    print(f"{total['scalars']} top-level scalar assignments")
    print(f"{total['rederived']} re-derived ({total['rederived'] / scalars:.1%})")
    print(f"{total['unaided']} without going on from saved outputs ({total['unaided'] / scalars:.1%})")
    print(f"{total['read']} more read from saved outputs")


if __name__ == "__main__":
    main(sys.argv[1], "-v" in sys.argv)

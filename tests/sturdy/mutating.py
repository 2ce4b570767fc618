"""Damage done to sound input: what a bad paste, a slip of the hand or a broken export leaves behind."""

import json
import re

NUMBERS = """
0 0.0 -0 -1 1 1e-300 1e300 9e299 -1e300 1e-320 99999999999999999999999999 0.000000000000000000001 1,000 1,5 1.2.3 ½ 1/0
0/0 0% 100% -273.15 ∞ nan ٣ 1e 00 .5 5. 1:0 0:0 0-0 5–1 10^300 (-8)^(1/3) 0^0 0^-1 √-1 ln(0) 3+j4 170!
""".split()
UNITS = "m mm² kN °C °F K psig dB dBm rpm % ° kg/m³ kip-ft km^12 m^0 m^0.5 1/s ton $ /0 ppm h".split()
MARKS = [
    *"+-×*/^=<≤≈≠±()[]{}|,;.:!?√∫'\"“”_$\\²⁻→§#>`\t\n\0\u200b\u202e\u2028\x0c\ufeff",
    *("**", "\n\n", "\n## ", "\n- ", "\n| ", "\n> ", "\n```\n", "|---|", "<!--", "$$", "\\frac{", "{{", "[1]", "[0]"),
    *(
        " per ",
        " of ",
        " not ",
        " if ",
        " shall not exceed ",
        " where ",
        " or ",
        " and ",
        " Table ",
        " min(",
        " Given: ",
    ),
    *("\nEvidence:\n", "\nConclusion: ", "\nQuestion: ", "\nReasoning: ", " at least ", " between ", " so use "),
]
VALUES = [None, True, 0, -1, 1.5, 1e308, 10**30, "", " ", "x", "\0", "(", "1/0", [], [[]], [""], [0], {}, {"a": 1}]
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def mutated(text, chance):
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        text = chance.choice(_CHANGES)(text or " ", chance)
    return text


def mutated_tree(tree, chance):
    """A copy of parsed JSON or TOML with one value replaced, dropped or, if it is text, damaged."""
    tree = json.loads(json.dumps(tree))
    holder, key = chance.choice(list(_slots(tree)))
    if isinstance(holder[key], str) and chance.random() < 0.7:
        holder[key] = mutated(holder[key], chance)
    elif chance.random() < 0.25:
        del holder[key]
    else:
        holder[key] = chance.choice(VALUES)
    return tree


def as_toml(tree):
    return "".join(f"{json.dumps(key)} = {_inline(value)}\n" for key, value in tree.items())


def _inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_inline(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return "nan" if value is None else json.dumps(value, ensure_ascii=False)


def _slots(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from _slots(tree[key])


def _at_a_match(pattern, text, chance, replacement):
    if not (matches := list(re.finditer(pattern, text))):
        return text
    match = chance.choice(matches)
    return text[: match.start()] + replacement(match[0]) + text[match.end() :]


def _one_number(text, chance):
    return _at_a_match(_NUMBER, text, chance, lambda _: chance.choice(NUMBERS))


def _a_number_throughout(text, chance):
    """The work then agrees with its evidence, so the odd value travels far."""
    old, new = chance.choice(_NUMBER.findall(text) or ["0"]), chance.choice(NUMBERS[:12] + ["0"] * 8)
    return _NUMBER.sub(lambda match: new if match[0] == old else match[0], text)


def _a_unit_throughout(text, chance):
    old = chance.choice(re.findall(r"(?<=\d )[^\s,;.)|]+", text) or ["m"])
    new = chance.choice(UNITS)
    return re.sub(rf"(?<=\d ){re.escape(old)}(?!\w)", lambda _: new, text, count=chance.choice((0, 1)))


def _mark(text, chance):
    return _at_a_match(r"\b|$", text, chance, lambda _: chance.choice(MARKS))


def _sign(text, chance):
    return _at_a_match(r"[-+×*/^=<>≤≥|]", text, chance, lambda _: chance.choice("+-×/^=<≥"))


def _word(text, chance):
    return _at_a_match(r"\S+", text, chance, lambda old: chance.choice(("", old * 2, chance.choice(text.split()))))


def _line(text, chance):
    lines = text.split("\n")
    return _at_a_match(r".+", text, chance, lambda old: chance.choice(("", f"{old}\n{old}", chance.choice(lines))))


def _cut(text, chance):
    start = chance.randrange(len(text))
    return text[:start] + text[start + chance.choice((1, 5, 40, len(text))) :]


def _stutter(text, chance):
    start = chance.randrange(len(text))
    return text[:start] + text[start : start + chance.choice((1, 2, 7, 30))] * chance.choice((3, 40)) + text[start:]


_CHANGES = (
    *(_one_number, _a_number_throughout, _a_number_throughout, _a_number_throughout, _a_unit_throughout),
    *(_mark, _sign, _word, _line, _cut, _stutter),
)

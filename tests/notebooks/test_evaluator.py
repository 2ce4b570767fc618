"""The evaluator against real Python, on snippets written here."""

import contextlib
import io
from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notebooks.building import notebook_of

from engverify.derive.program import follow_program
from engverify.derive.program.trace import Channel
from engverify.reading.notebooks.code import read_code

PINT = "import pint\nureg = pint.UnitRegistry()\nQ_ = ureg.Quantity\n"
FOLLOWED = [
    "a = 7; b = a // 2 + a % 4 - 2 ** -1; a += b; c = -a ** 2; d = 1 < b <= 9; print(f'{c:9.2f}|{d}', b, sep=';')",
    "from math import *\nx = hypot(3, 4) * sin(radians(30)) + log(8, 2) + floor(-2.5); print('%5.1f%%' % x)",
    "e = 40\nfrom math import *\nx = e * 2",
    "z = 3 + 4j; m = abs(z * z.conjugate()); r = z.real; print('{:.2f} {n}'.format(z, n=m))",
    "import numpy as np\na = np.linspace(0, 2, 5); a[1] = 9; b = a; b *= 2; x = a.sum() + np.interp(1, [0, 2], [4, 8])",
    "import numpy as np\nk = np.array([[2, 1], [1, 3]]); u = np.linalg.solve(k, [1, 2])\n"
    "x = (k @ u)[1]; y = k[:, 0].max()",
    "import numpy as np\nc = np.polyfit([0, 1, 2], [1, 2, 5], 2); x = np.polyval(c, 3); y = np.roots([1, -3, 2]).max()",
    "t = {'a': 1.5, 'b': 2}; t['c'] = 4; x = sum(v for v in t.values() if v > 1.7); y = t.get('d', 9); print(t)",
    "rows = [(3, 'c'), (1, 'a')]; x, _ = min(rows); y = max(rows, key=lambda r: -r[0])[0]; n = len({1, 1, 2})",
    "def f(a, b=2, *c, k=1):\n    return a * b + sum(c) * k\nx = f(1) + f(1, 3, 4, 5, k=2)",
    "def fact(n):\n    return 1 if n < 2 else n * fact(n - 1)\nx = fact(10)",
    "n = 0\ndef bump():\n    global n\n    n += 1\nbump(); bump(); x = n",
    "x = 1.0\nwhile True:\n    y = (x + 2 / x) / 2\n    if abs(y - x) < 1e-9: break\n    x = y",
    "x = 0\nfor i in range(5):\n    if i == 2: continue\n    x += i\nelse:\n    x *= 2",
    "try:\n    x = 4 / 2\nexcept ZeroDivisionError:\n    x = 0\nelse:\n    y = x + 1\nfinally:\n    z = 3",
    "def f(a):\n    try:\n        return 1 / a\n    except ZeroDivisionError:\n        return 0\nx = f(4)",
    "import numpy as np\nwith np.errstate(divide='ignore'):\n    x = 2 * 3.5",
    """
    class Bar:
        E = 200.0
        def __init__(self, d): self.d = d
        @property
        def area(self): return 3.14 * self.d ** 2 / 4
        @staticmethod
        def twice(v): return 2 * v
        @classmethod
        def unit(cls): return cls(1)
        def stiffness(self, length): return self.E * self.area / length
    class Alloy(Bar):
        E = 70.0
    bar = Alloy(2); bar.d += 1
    x = bar.stiffness(4) + Bar.twice(Bar.E) + Alloy.unit().E
    """,
    "E = 1\nclass A:\n    E = 2\n    def f(self): return E\nx = A().f()",
    """
    from dataclasses import dataclass
    @dataclass
    class Plate:
        b: float
        t: float = 8.0
        def __post_init__(self): self.area = self.b * self.t
    x = Plate(100).area + Plate(t=2, b=3).area
    """,
    "from collections import namedtuple\nP = namedtuple('P', 'x y'); p = P(1, y=5); a, b = p; c = p.y * a",
    "from types import SimpleNamespace\ns = SimpleNamespace(fy=355); s.g = 1.1; x = s.fy / s.g",
    PINT + "p = Q_(3, 'bar') + 20 * ureg.kPa; p.ito('psi'); x = p.magnitude; t = Q_(20, 'degC').to('K')\n"
    "print(f'{p:.1f~P}')",
    PINT + "ureg.define('bag = 25 * kg'); x = (4 * ureg.bag).to('kg').magnitude; y = ureg('3 m^2/s').m_as('cm²/s')",
]
# What we do not follow must come out unknown, and never wrong.
PARTLY_FOLLOWED = [
    "x = 1\ntry:\n    x = 2\n    y = 1 / 0\n    x = 3\nexcept ZeroDivisionError:\n    z = 4\nw = x",
    "import random\na = [1, 2, 3, 4, 5, 6]; random.Random(1).shuffle(a); x = a[0]",
    "import numpy as np\na = np.array([3., 1.]); a.sort(); x = a[0]",
    "import numpy as np\na = np.zeros(4); v = a[:2]; v[0] = 5; x = a[0]",
    "import numpy as np\na = np.ones(2) * 4; b = np.zeros(2); np.sqrt(a, b); x = b[0]",
    "import numpy as np\na = np.ones(2) * 4; np.sqrt(a, out=a); x = a[0]",
    "import os\na = []\nif os.sep:\n    a.append(1); a.append(2)\nx = len(a)",
    "import os\nd = {}\nif os.sep:\n    d['k'] = 5\nx = d.get('k', 0); y = len(d)",
    "import functools\nn = 0\ndef f(a, b):\n    global n\n    n += 1\nfunctools.reduce(f, [1, 2, 3]); x = n",
    "import os\nclass A:\n    v = 1\n    def set(self): self.v = 2\na = A()\nif os.sep: a.set()\nx = a.v",
    "import os\ndef fill(t): t[0] = 9\nrow = [1]\nif os.sep: fill(row)\nx = row[0]",
    "def outer():\n    n = 1\n    def inner():\n        nonlocal n\n        n = 2\n    inner()\n    return n\n"
    "x = outer()",
    "def f(a):\n    if a < 0: raise ValueError\n    return a\ntry:\n    x = f(-1)\nexcept ValueError:\n    x = 7",
    "class A:\n    @property\n    def v(self): return self._v\n    @v.setter\n    def v(self, n): self._v = 2 * n\n"
    "a = A(); a.v = 2; x = a.v",
    "class A:\n    def __init__(self): self.v = 1\nclass B(A):\n    def __init__(self):\n        self.v = 5\n"
    "        super().__init__()\nx = B().v",
    "class A:\n    v = 1\na = A(); setattr(a, 'v', 3); x = a.v",
    "x = 1; exec('x = 2'); y = x",
    "g = (v for v in [1, 2]); x = sum(g); y = sum(g)",
    "g = zip([1, 2], [3, 4]); x = len(list(g)); y = len(list(g))",
    "import numpy as np\nx = np.array([1.7], dtype='int')[0]",
    "import pint\nu = pint.UnitRegistry(system='cgs'); x = (1 * u.m).to_base_units().magnitude",
    "a = [1, 2]; b = a; a += [3]; x = len(b); d = {'k': b}; a *= 2; y = len(d['k'])",
    "import numpy as np\na = np.ones(2); d = {'k': a}; a[0] = 5; x = d['k'][0]",
    "import numpy as np\nd = {'k': np.ones(2)}; d['k'][0] = 5; x = d['k'][0]",
    "import numpy as np\nm = np.zeros((2, 2)); m[0][1] = 5; x = m[0, 1]",
    "import numpy as np\nclass A: pass\na = A(); a.v = np.ones(2); a.v[0] = 3; x = a.v[0]",
    PINT + "d = {'p': Q_(1, 'bar')}; d['p'].ito('kPa'); x = d['p'].magnitude",
]


def both(source):
    source = dedent(source)
    real, printed = {}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(source, real)
    code = read_code(notebook_of(source).cells[0])
    trace = follow_program([code])
    return real, printed.getvalue(), trace, trace.after[code]


def assert_same(name, ours, theirs):
    assert str(getattr(ours, "units", "")) == str(getattr(theirs, "units", "")), name
    assert np.allclose(getattr(ours, "magnitude", ours), getattr(theirs, "magnitude", theirs), rtol=1e-12), name


@pytest.mark.parametrize("source", FOLLOWED)
def test_values_and_prints_are_pythons(source):
    real, printed, trace, ours = both(source)
    numbers = {name for name, value in real.items() if isinstance(value, int | float) and name in source}
    assert numbers - {"pi", "e", "tau", "inf", "nan"} <= ours.keys()
    for name, node in ours.items():
        assert node.value is not None, (name, node.arguments[0].name)
        assert_same(name, node.value, real[name])
    assert "".join(each.words.text for each in trace.displays if each.channel is Channel.PRINTED) == printed


@pytest.mark.parametrize("source", PARTLY_FOLLOWED)
def test_a_value_is_right_or_unknown(source):
    real, _, _, ours = both(source)
    assert "x" in ours
    for name, node in ours.items():
        if node.value is not None:
            assert_same(name, node.value, real[name])


NUMBERS = st.one_of(st.integers(-9, 9), st.floats(-50, 50).map(lambda value: round(value, 2))).map(str)
FORMS = ["({} + {})", "{} - {}", "{} * {}", "{} / {}", "{} // {}", "({} % {})", "min({}, {})", "({} if {} else 2)"]
FORMS += ["({} < {})", "({} or {})", "({} and {})", "abs({}) ** 0.5 * -{}", "round({}, 1) + int({})"]
EXPRESSIONS = st.recursive(
    NUMBERS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=10
)


@settings(max_examples=150, deadline=None, database=None)
@given(EXPRESSIONS)
def test_any_arithmetic_is_pythons(expression):
    code = read_code(notebook_of(f"x = {expression}").cells[0])
    ours = follow_program([code]).after[code]["x"].value
    try:
        assert ours == eval(expression)
    except ZeroDivisionError:
        assert ours is None


def last_value(*sources):
    cells = [read_code(cell) for cell in notebook_of(*sources).cells]
    return follow_program(cells).after[cells[-1]]["x"].value


def test_a_widget_has_its_initial_value():
    source = (
        "import ipywidgets as w\na = w.FloatSlider(value=2.5, max=9); b = w.Text('4')\nx = a.value * float(b.value)"
    )
    assert last_value(source) == 10


@pytest.mark.parametrize(("options", "target"), [("jupyter_display=True", "x"), ("precision=2", "latex, x")])
def test_handcalc_functions_are_followed(options, target):
    definition = f"from handcalcs.decorator import handcalc\n@handcalc({options})\ndef area(b, h):\n    return b * h"
    assert last_value(definition, f"{target} = area(3, 4)") == 12


@pytest.mark.parametrize(
    "setup",
    [
        "from forallpeople import *",
        "from office.units import *",
        "import forallpeople as si\nsi.environment('structural', top_level=True)",
    ],
)
def test_forallpeople_names_arrive_unannounced(setup):
    assert last_value(setup, "x = 6*kN / (2*m*m) / kPa") == pytest.approx(3)

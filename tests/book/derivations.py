"""Formulas derived from equilibrium, conservation laws and geometry, without the book.

Each is a function of `s`, whose attributes are sympy symbols, and gives the formula's left-hand side.
"""

from functools import cache

import sympy as sp
from sympy import I, Rational, cos, diff, exp, integrate, pi, sin, sqrt

x, y = sp.symbols("x y", positive=True)
u, v = sp.symbols("u_ v_")
DERIVED = {}


def root(equation, unknown=u, which=-1):
    return sp.solve(equation, unknown, check=False, simplify=False)[which]


def over(integrand, end, start=0):
    primitive = integrate(sp.expand(integrand), x)
    return primitive.subs(x, end) - primitive.subs(x, start)


# Beams of unit length and rigidity under a unit load: EI·y'''' = q, with two conditions at each end.

PINNED, FIXED, FREE = (0, 2), (0, 1), (2, 3)


@cache
def curve(left, right, load=1, right_shear=0):
    constants = sp.symbols("c:4")
    shape = load * x**4 / 24 + sum(c * x**n for n, c in enumerate(constants))
    ends = [diff(shape, x, n).subs(x, 0) for n in left]
    ends += [diff(shape, x, n).subs(x, 1) + (right_shear if n == 3 else 0) for n in right]
    return shape.subs(sp.solve(ends, constants))


def uniform(left, right, order, at):
    """The deflection (0), moment (2) or shear (3)."""
    return abs(diff(curve(left, right), x, order).subs(x, at))


def central(left, order, at):
    """By symmetry, half the span carries half the load and has no slope under it."""
    return abs(diff(curve(left, (1, 3), 0, 1), x, order).subs(x, at)) / 2 * Rational(1, 2) ** (3 - order)


def tip(order, at):
    return abs(diff(curve(FIXED, FREE, 0, 1), x, order).subs(x, at))


MID = Rational(1, 2)
DERIVED |= {
    "simple-uniform-moment": lambda s: uniform(PINNED, PINNED, 2, MID) * s.w * s.L**2,
    "simple-total-load-moment": lambda s: uniform(PINNED, PINNED, 2, MID) * s.W * s.L,
    "simple-point-moment": lambda s: central(PINNED, 2, 1) * s.P * s.L,
    "simple-offset-moment": lambda s: root(u * s.L - s.P * (s.L - s.a)) * s.a,
    "simple-uniform-shear": lambda s: uniform(PINNED, PINNED, 3, 0) * s.w * s.L,
    "simple-uniform-deflection": lambda s: uniform(PINNED, PINNED, 0, MID) * s.w * s.L**4 / s.EI,
    "simple-point-deflection": lambda s: central(PINNED, 0, 1) * s.P * s.L**3 / s.EI,
    "simple-total-load-deflection": lambda s: uniform(PINNED, PINNED, 0, MID) * s.W * s.L**3 / s.EI,
    "cantilever-uniform-moment": lambda s: uniform(FIXED, FREE, 2, 0) * s.w * s.L**2,
    "cantilever-point-moment": lambda s: tip(2, 0) * s.P * s.L,
    "cantilever-total-load-moment": lambda s: uniform(FIXED, FREE, 2, 0) * s.W * s.L,
    "cantilever-uniform-shear": lambda s: uniform(FIXED, FREE, 3, 0) * s.w * s.L,
    "cantilever-uniform-deflection": lambda s: uniform(FIXED, FREE, 0, 1) * s.w * s.L**4 / s.EI,
    "cantilever-point-deflection": lambda s: tip(0, 1) * s.P * s.L**3 / s.EI,
    "cantilever-stiffness": lambda s: s.EI / (tip(0, 1) * s.L**3),
    "simple-stiffness": lambda s: s.EI / (central(PINNED, 0, 1) * s.L**3),
    "fixed-uniform-moment": lambda s: uniform(FIXED, FIXED, 2, 0) * s.w * s.L**2,
    "fixed-uniform-midspan-moment": lambda s: uniform(FIXED, FIXED, 2, MID) * s.w * s.L**2,
    "fixed-point-moment": lambda s: central(FIXED, 2, 0) * s.P * s.L,
    "fixed-uniform-deflection": lambda s: uniform(FIXED, FIXED, 0, MID) * s.w * s.L**4 / s.EI,
    "fixed-point-deflection": lambda s: central(FIXED, 0, 1) * s.P * s.L**3 / s.EI,
    "propped-uniform-moment": lambda s: uniform(FIXED, PINNED, 2, 0) * s.w * s.L**2,
}


# Sections, by integration. Stress is proportional to the distance from the axis, and its moment is the load.


def rings(power, outer, inner=0):
    """The integral of r to that power over a ring, by its diameters."""
    return over(x**power * 2 * pi * x, outer / 2, inner / 2)


def strips(width, depth, power=2):
    return 2 * over(width * x**power, depth / 2)


def shaft_stress(torque, outer, inner=0):
    return root(u / (outer / 2) * rings(2, outer, inner) - torque)


DERIVED |= {
    "rectangle-shear-stress": lambda s: s.V * strips(s.A / y, y, 1) / 2 / (strips(s.A / y, y) * s.A / y),
    "circle-area": lambda s: rings(0, s.d),
    "annulus-area": lambda s: rings(0, s.D, s.d),
    "circumference": lambda s: over(s.d / 2, 2 * pi),
    "cylinder-volume": lambda s: over(rings(0, s.d), s.L),
    "sphere-volume": lambda s: 2 * over(pi * (s.d**2 / 4 - x**2), s.d / 2),
    "rectangle-second-moment": lambda s: strips(s.b, s.h),
    "rectangle-weak-second-moment": lambda s: strips(s.h, s.b),
    "rectangle-modulus": lambda s: strips(s.b, s.h) / (s.h / 2),
    "rectangle-weak-modulus": lambda s: strips(s.h, s.b) / (s.b / 2),
    "rectangle-plastic-modulus": lambda s: strips(s.b, s.h, 1),
    "circle-second-moment": lambda s: rings(2, s.d) / 2,
    "circle-polar-moment": lambda s: rings(2, s.d),
    "circle-modulus": lambda s: rings(2, s.d) / 2 / (s.d / 2),
    "tube-second-moment": lambda s: rings(2, s.D, s.d) / 2,
    "tube-polar-moment": lambda s: rings(2, s.D, s.d),
    "box-second-moment": lambda s: strips(s.B, s.H) - strips(s.b, s.h),
    "parallel-axis": lambda s: sum(s.A / 2 * (s.d + side * sqrt(s.Ic / s.A)) ** 2 for side in (1, -1)),
    "radius-of-gyration": lambda s: root(s.A * u**2 - s.I),
    "circle-radius-of-gyration": lambda s: sqrt(rings(2, s.d) / 2 / rings(0, s.d)),
    "bending-stress": lambda s: root(u / s.c * s.I - s.M),
    "torsion-stress": lambda s: root(u / s.r * s.J - s.T),
    "solid-shaft-stress": lambda s: shaft_stress(s.T, s.d),
    "hollow-shaft-stress": lambda s: shaft_stress(s.T, s.D, s.d),
    "twist": lambda s: diff(over(s.T**2 / (2 * s.G * s.J), s.L), s.T),
    "axial-extension": lambda s: diff(over(s.P**2 / (2 * s.E * s.A), s.L), s.P),
    "thermal-stress": lambda s: root(s.α * s.ΔT - u / s.E),
    "shear-modulus": lambda s: 1 / (2 * (1 / s.E + s.ν / s.E)),  # Pure shear is tension and compression at 45°.
    "spring-rate": lambda s: 1 / diff((y * s.D / 2) ** 2 * pi * s.D * s.n / (2 * s.G * rings(2, s.d)), y, 2),
    "spring-stress": lambda s: shaft_stress(s.F * s.D / 2, s.d),
    "disc-inertia": lambda s: s.m * rings(2, 2 * s.r) / rings(0, 2 * s.r),
    "ring-inertia": lambda s: sp.limit(sp.cancel(s.m * rings(2, 2 * s.r, 2 * y) / rings(0, 2 * s.r, 2 * y)), y, s.r),
    "hydraulic-diameter": lambda s: s.A / s.P * root(u * rings(0, y) / (pi * y) - y),
    "pipe-hydraulic-radius": lambda s: rings(0, s.D) / (pi * s.D),
}


# Buckling, stress states and shells.


def euler(rigidity, length):
    """The load at which a half sine wave satisfies EI·y'' + P·y = 0."""
    shape = sin(pi * x / length)
    return root(sp.cancel((rigidity * diff(shape, x, 2) + u * shape) / shape))


def johnson(s):
    """The parabola from the yield strength that touches Euler's curve, and the slenderness at which it does."""
    gap = s.Fy - u * y**2 - euler(s.E, y)
    curvature = root(diff(gap, y))
    touch = sqrt(root(gap.subs(u, curvature).subs(y, sqrt(v)), v))
    return curvature.subs(y, touch), touch


def principal(direct, shear):
    return list(sp.Matrix([[direct, shear], [shear, 0]]).eigenvals())


def distortion(first, second):
    return sqrt(((first - second) ** 2 + first**2 + second**2) / 2)


def lame(s):
    radial = u - v / x**2
    constants = sp.solve([radial.subs(x, s.a) + s.p, radial.subs(x, s.b)], [u, v])
    return diff(x * radial, x).subs(constants).subs(x, s.a)


DERIVED |= {
    "euler-load": lambda s: euler(s.EI, s.K * s.L),
    "euler-fixed-load": lambda s: euler(s.EI, s.L / 2),  # Its points of contraflexure are at the quarter points.
    "euler-free-load": lambda s: euler(s.EI, 2 * s.L),  # With its mirror image it is a pinned column.
    "euler-stress": lambda s: euler(s.E * y**2, s.λ * y),
    "euler-load-by-slenderness": lambda s: euler(s.E * s.A * y**2, s.λ * y),
    "transition-slenderness": lambda s: johnson(s)[1],
    "johnson-stress": lambda s: s.Fy - johnson(s)[0] * s.λ**2,
    "von-mises-with-shear": lambda s: distortion(*principal(s.σ, s.τ)),
    "tresca-with-shear": lambda s: abs(principal(s.σ, s.τ)[0] - principal(s.σ, s.τ)[1]),
    "von-mises-biaxial": lambda s: distortion(s.σ1, s.σ2),
    "principal-stress": lambda s: sp.Max(*principal(s.σ, s.τ)),
    "maximum-shear": lambda s: abs(principal(s.σ, s.τ)[0] - principal(s.σ, s.τ)[1]) / 2,
    "hoop-stress": lambda s: root(2 * u * s.t - over(s.p * s.r * sin(x), pi)),
    "longitudinal-stress": lambda s: root(u * 2 * pi * s.r * s.t - s.p * rings(0, 2 * s.r)),
    "sphere-stress": lambda s: root(u * 2 * pi * s.r * s.t - over(s.p * 2 * pi * s.r**2 * sin(x) * cos(x), pi / 2)),
    "thick-cylinder-stress": lame,
}


# Fluids, heat and gases.


def jet(gravity, head):
    return sqrt(root(u / 2 - gravity * head))


def jump(s):
    """Momentum is the same on both sides. The flow is in units of the first depth."""
    return s.y1 * max(
        sp.solve(sp.cancel((s.Fr**2 / u + u**2 / 2 - s.Fr**2 - MID) / (u - 1)), u), key=lambda r: r.subs(s.Fr, 2)
    )


def lumped(capacity, conductance):
    return root(sp.cancel((capacity * diff(exp(-x / u), x) + conductance * exp(-x / u)) * exp(x / u)))


def heat_rejected(s):
    """Of unit heat at the hot end, with no entropy made."""
    return root(u / s.Tc - 1 / s.Th)


def warming(ratio, mach):
    """T0/T, from cp·T0 = cp·T + v²/2 with R·T = 1."""
    return root(ratio / (ratio - 1) * (u - 1) - ratio * mach**2 / 2)


def mass_flux(ratio, mach):
    """For unit stagnation density and R·T0."""
    cooling = 1 / warming(ratio, mach)
    return cooling ** (1 / (ratio - 1)) * mach * sqrt(ratio * cooling)


def shock(s):
    """Mass, momentum and energy, with unit pressure and density ahead. `u` is the ratio of the velocities."""
    speed_squared = s.γ * s.M**2
    pressure = 1 + speed_squared * (1 - u)
    energy = s.γ / (s.γ - 1) * (pressure * u - 1) + speed_squared * (u**2 - 1) / 2
    return pressure.subs(u, root(sp.cancel(energy / (u - 1))))


def cycle(compression_warming):
    """Heat goes in and out along like paths, between two isentropes."""
    return sp.cancel(1 - (y - 1) / (y * v - v)).subs(v, compression_warming)


DERIVED |= {
    "hydrostatic-thrust": lambda s: over(s.γ * x, s.h),
    "torricelli": lambda s: jet(s.g, s.h),
    "orifice-flow": lambda s: s.Cd * s.A * jet(s.g, s.h),
    "orifice-flow-by-pressure": lambda s: s.Cd * s.A * jet(1, s.Δp / s.ρ),
    "rectangular-weir": lambda s: s.Cd * over(s.b * jet(s.g, x), s.h),
    "notch-weir": lambda s: s.Cd * sp.tan(s.θ / 2) * over(2 * (s.h - x) * jet(s.g, x), s.h),
    "critical-depth": lambda s: root(diff(y + s.q**2 / (2 * s.g * y**2), y).subs(y**3, u)) ** Rational(1, 3),
    "hydraulic-jump": jump,
    "wind-power": lambda s: s.Cp * s.ρ * s.A * s.v * over(x, s.v),
    "capillary-rise": lambda s: root(s.γ * u * rings(0, s.d) - s.σ * pi * s.d),
    "water-hammer": lambda s: root(u * y - s.ρ * (s.c * y) * s.v),
    "critical-radius": lambda s: root(diff(sp.log(y) / s.k + 1 / (s.h * y), y), y),
    "overall-coefficient": lambda s: root(u / s.hi + u * s.L / s.k + u / s.ho - 1),
    "lumped-time-constant": lambda s: lumped(s.ρ * s.V * s.c, s.h * s.A),
    "lumped-time-constant-by-mass": lambda s: lumped(s.m * s.c, s.h * s.A),
    "lumped-time-constant-by-length": lambda s: lumped(s.ρ * s.L * s.c, s.h),
    "carnot-efficiency": lambda s: 1 - heat_rejected(s),
    "carnot-cooling": lambda s: heat_rejected(s) / (1 - heat_rejected(s)),
    "carnot-heating": lambda s: 1 / (1 - heat_rejected(s)),
    "stagnation-temperature": lambda s: s.T * warming(s.γ, s.M),
    "choked-flow": lambda s: s.A * s.p0 / sqrt(s.R * s.T0) * mass_flux(s.γ, 1),
    "area-ratio": lambda s: mass_flux(s.γ, 1) / mass_flux(s.γ, s.M),
    "shock-pressure-ratio": shock,
    "otto-efficiency": lambda s: cycle(s.r ** (s.γ - 1)),
    "brayton-efficiency": lambda s: cycle(s.r / s.r ** (1 / s.γ)),
}


# Circuits and motion.


def mean_power(voltage, current, factor):
    """Of sine waves with these rms values."""
    return voltage * current * over(2 * cos(x) * (factor * cos(x) + y * sin(x)), 2 * pi) / (2 * pi)


LINE_OVER_PHASE = abs(1 - exp(2 * pi * I / 3).expand(complex=True))


def oscillation(stiffness, inertia):
    """The angular frequency at which a sine wave satisfies m·y'' + k·y = 0."""
    return root(sp.cancel((inertia * diff(sin(u * x), x, 2) + stiffness * sin(u * x)) / sin(u * x)))


DERIVED |= {
    "joule-heating": lambda s: mean_power(s.I * s.R, s.I, 1),
    "resistor-power": lambda s: mean_power(s.V, s.V / s.R, 1),
    "parallel-resistance": lambda s: root(u / s.R1 + u / s.R2 - 1),
    "voltage-divider": lambda s: root((s.Vi - u) / s.R1 - u / s.R2),
    "single-phase-power": lambda s: mean_power(s.V, s.I, s.pf),
    "three-phase-power": lambda s: 3 * mean_power(s.V / LINE_OVER_PHASE, s.I, s.pf),
    "three-phase-power-by-phase": lambda s: 3 * mean_power(s.V, s.I, s.pf),
    "three-phase-apparent-power": lambda s: 3 * mean_power(s.V / LINE_OVER_PHASE, s.I, 1),
    "three-phase-apparent-power-by-phase": lambda s: 3 * mean_power(s.V, s.I, 1),
    "power-triangle": lambda s: abs(s.P + I * s.Q),
    "sine-rms": lambda s: sqrt(over((s.Vp * sin(x)) ** 2, 2 * pi) / (2 * pi)),
    "inductive-reactance": lambda s: s.L * diff(sin(2 * pi * s.f * x), x).subs(x, 0),
    "capacitive-reactance": lambda s: 1 / (s.C * diff(sin(2 * pi * s.f * x), x).subs(x, 0)),
    "series-impedance": lambda s: abs(s.R + I * s.X),
    "voltage-gain": lambda s: 10 * sp.log(mean_power(s.Vo, s.Vo, 1) / mean_power(s.Vi, s.Vi, 1), 10),
    "rc-time-constant": lambda s: lumped(s.C, 1 / s.R),
    "rl-time-constant": lambda s: lumped(s.L, s.R),
    "rc-cutoff": lambda s: root(abs(1 + I * 2 * pi * y * s.R * s.C) ** 2 - 2, y),
    "lc-resonance": lambda s: oscillation(1 / s.C, s.L) / (2 * pi),
    "capacitor-energy": lambda s: over(x / s.C, s.C * s.V),
    "inductor-energy": lambda s: over(s.L * x, s.I),
    "spring-energy": lambda s: over(s.k * x, y).subs(y, s.x),
    "kinetic-energy": lambda s: over(s.m * x, s.v),
    "rotational-energy": lambda s: over(s.I * x, s.ω),
    "centripetal-force": lambda s: -s.m * diff(s.r * cos(s.v / s.r * x), x, 2).subs(x, 0),
    "centripetal-force-by-rotation": lambda s: -s.m * diff(s.r * cos(s.ω * x), x, 2).subs(x, 0),
    "stopping-distance": lambda s: over(s.v - s.a * x, s.v / s.a),
    "natural-angular-frequency": lambda s: oscillation(s.k, s.m),
    "natural-frequency": lambda s: oscillation(s.k, s.m) / (2 * pi),
    "natural-period": lambda s: 2 * pi / oscillation(s.k, s.m),
    "damping-ratio": lambda s: s.c / root(sp.discriminant(s.m * v**2 + u * v + s.k, v)),
    "pendulum-period": lambda s: 2 * pi / oscillation(s.g * s.L, s.L**2),
    "rocket": lambda s: over(s.Isp * s.g / x, s.m0, s.mf),
    "belt-friction": lambda s: s.T2 * sp.limit((1 + s.μ * s.θ / y) ** y, y, sp.oo),
}


# Soils. A Mohr circle touches the failure line; phases are per unit volume of solids.

DERIVED |= {
    "rankine-active": lambda s: root((1 - u) / 2 - (1 + u) / 2 * sin(s.φ)),
    "rankine-passive": lambda s: root((u - 1) / 2 - (1 + u) / 2 * sin(s.φ)),
    "earth-thrust": lambda s: over(s.K * s.γ * x, s.H),
    "consolidation-settlement": lambda s: s.H / (1 + s.e) * over(s.Cc / (x * sp.log(10)), s.σf, s.σ0),
    "consolidation-settlement-by-increase": lambda s: (
        s.H / (1 + s.e) * over(s.Cc / (x * sp.log(10)), s.σ0 + s.Δσ, s.σ0)
    ),
    "porosity": lambda s: root(u / (1 - u) - s.e),
    "dry-unit-weight": lambda s: root(u + s.w * u - s.γ),
    "saturation": lambda s: root(u * s.e / s.Gs - s.w),
    "critical-gradient": lambda s: root((s.Gs + s.e) / (1 + s.e) - (1 + u)),
    "infinite-slope": lambda s: cos(s.β) * sp.tan(s.φ) / sin(s.β),
    "eccentric-base-pressure": lambda s: s.P / s.A + s.P * s.e * (s.B / 2) / strips(s.A / s.B, s.B),
    "eccentric-square-pressure": lambda s: s.P / s.B**2 + s.P * s.e * (s.B / 2) / strips(s.B, s.B),
    "eccentric-strip-pressure": lambda s: s.P / s.B + s.P * s.e * (s.B / 2) / strips(1, s.B),
}

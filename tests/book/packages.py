"""Each formula that `fluids` or `ht` has, as a call to it. `s` holds the symbols' values."""

import math

import fluids
import ht
from fluids.compressible import P_critical_flow, P_stagnation, isentropic_T_rise_compression

G = fluids.constants.g


def _loss_coefficient(s, darcy=1):
    return fluids.K_from_f(darcy * s.f, s.L, s.D)


def _poiseuille(s, velocity):
    """The density cancels."""
    friction = fluids.friction_laminar(fluids.Reynolds(velocity, s.D, 900, s.μ))
    return fluids.dP_from_K(fluids.K_from_f(friction, s.L, s.D), 900, velocity)


FLUIDS = {
    "hydrostatic-pressure": lambda s: fluids.P_from_head(s.h, s.γ / G),
    "reynolds-number": lambda s: fluids.Reynolds(s.v, s.D, s.ρ, s.μ),
    "reynolds-number-kinematic": lambda s: fluids.Reynolds(s.v, s.D, nu=s.ν),
    "pipe-reynolds-number": lambda s: fluids.Reynolds(s.v, s.D, s.ρ, s.μ),
    "pipe-reynolds-number-kinematic": lambda s: fluids.Reynolds(s.v, s.D, nu=s.ν),
    "kinematic-viscosity": lambda s: fluids.nu_mu_converter(s.ρ, mu=s.μ),
    "froude-number": lambda s: fluids.Froude(s.v, s.y, s.g),
    "dynamic-pressure": lambda s: fluids.dP_from_K(1, s.ρ, s.v),
    "velocity-head": lambda s: fluids.head_from_K(1, s.v, s.g),
    "darcy-head-loss": lambda s: fluids.head_from_K(_loss_coefficient(s), s.v, s.g),
    "darcy-pressure-drop": lambda s: fluids.dP_from_K(_loss_coefficient(s), s.ρ, s.v),
    "fanning-head-loss": lambda s: fluids.head_from_K(_loss_coefficient(s, darcy=4), s.v, s.g),
    "fanning-pressure-drop": lambda s: fluids.dP_from_K(_loss_coefficient(s, darcy=4), s.ρ, s.v),
    "fitting-head-loss": lambda s: fluids.head_from_K(s.K, s.v, s.g),
    "fitting-pressure-drop": lambda s: fluids.dP_from_K(s.K, s.ρ, s.v),
    "laminar-friction": lambda s: fluids.friction_laminar(s.Re),
    "laminar-fanning-friction": lambda s: fluids.friction_factor(s.Re, Darcy=False),
    "blasius": lambda s: fluids.Blasius(s.Re),
    "fanning-blasius": lambda s: fluids.Blasius(s.Re) / 4,
    "swamee-jain": lambda s: fluids.Swamee_Jain_1976(s.Re, s.ε / s.D),
    "haaland": lambda s: fluids.Haaland(s.Re, s.ε / s.D),
    "poiseuille": lambda s: _poiseuille(s, s.Q / (math.pi * s.D**2 / 4)),
    "poiseuille-by-velocity": lambda s: _poiseuille(s, s.v),
    "manning-velocity": lambda s: fluids.V_Manning(s.R, s.S, s.n),
    "manning-flow": lambda s: s.A * fluids.V_Manning(s.R, s.S, s.n),
    "drag": lambda s: s.Cd / fluids.Drag(1, s.A, s.v, s.ρ),
    "stokes-settling": lambda s: fluids.v_terminal(s.d, s.ρp, s.ρf, s.μ, Method="Stokes") * s.g / G,
    "nusselt-number": lambda s: fluids.Nusselt(s.h, s.L, s.k),
    "prandtl-number": lambda s: fluids.Prandtl(Cp=s.c, k=s.k, mu=s.μ),
    "biot-number": lambda s: fluids.Biot(s.h, s.L, s.k),
    "fourier-number": lambda s: fluids.Fourier_heat(s.t, s.L, alpha=s.α),
    "thermal-diffusivity": lambda s: fluids.thermal_diffusivity(s.k, s.ρ, s.c),
    "gas-density": lambda s: fluids.ATMOSPHERE_1976.density(s.T, s.p) * 287.053 / s.R,
    "sound-speed": lambda s: fluids.c_ideal_gas(s.T, s.γ, 1000 * fluids.constants.R / s.R),
    "mach-number": lambda s: fluids.Mach(s.v, s.a),
    "stagnation-pressure": lambda s: P_stagnation(s.p, 1, 1 + (s.γ - 1) / 2 * s.M**2, s.γ),
    "stagnation-pressure-ratio": lambda s: P_stagnation(1, 1, 1 + (s.γ - 1) / 2 * s.M**2, s.γ),
    "static-pressure-ratio": lambda s: 1 / P_stagnation(1, 1, 1 + (s.γ - 1) / 2 * s.M**2, s.γ),
    "isentropic-temperature": lambda s: isentropic_T_rise_compression(s.T1, 1, s.r, s.γ),
    "critical-pressure-ratio": lambda s: P_critical_flow(1, s.γ),
    "choking-pressure-ratio": lambda s: 1 / P_critical_flow(1, s.γ),
}

HT = {
    "wall-conduction": lambda s: s.ΔT / ht.k_to_R(s.k, s.L, s.A),
    "wall-resistance": lambda s: ht.k_to_R(s.k, s.L, s.A),
    "cylinder-resistance": lambda s: ht.R_cylinder(2 * s.r1, 2 * s.r2, s.k, s.L),
    "cylinder-conduction": lambda s: s.ΔT / ht.R_cylinder(2 * s.r1, 2 * s.r2, s.k, s.L),
    "log-mean-difference": lambda s: ht.LMTD(300 + s.ΔT1, 280 + s.ΔT2, 280, 300),
    "counterflow-effectiveness": lambda s: ht.effectiveness_from_NTU(s.N, s.C, "counterflow"),
    "parallel-effectiveness": lambda s: ht.effectiveness_from_NTU(s.N, s.C, "parallel"),
    "radiation": lambda s: s.A * ht.q_rad(s.ε, s.Ts, s.Ta) * s.σ / fluids.constants.sigma,
    "dittus-boelter-heating": lambda s: ht.turbulent_Dittus_Boelter(s.Re, s.Pr, heating=True),
    "dittus-boelter-cooling": lambda s: ht.turbulent_Dittus_Boelter(s.Re, s.Pr, heating=False),
    "colburn": lambda s: ht.turbulent_Colburn(s.Re, s.Pr),
    "laminar-plate": lambda s: ht.Nu_horizontal_plate_laminar_Baehr(s.Re, s.Pr),
}

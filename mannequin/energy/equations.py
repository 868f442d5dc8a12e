"""The published energy models. S is the speed in m/s, G the grade in percent, W and L the masses of
the body and the load in kg, and η the terrain factor."""

import numpy as np

from mannequin.energy.model import EnergyModel, Going
from worlds.arrays import Floats
from worlds.errors import InputError

STANDING = 1.44  # W/kg, as in the LCDA equation
WALK_TO_RUN = (1.96, 2.3)  # m/s: from the end of LCDA's range to where it meets the ACSM's run
WATTS_PER_VO2 = 0.3487  # W/kg for each ml/kg/min
RESTING_VO2 = 3.5  # ml/kg/min
MINETTI_WALK = (280.5, -58.7, -76.8, 51.9, 19.6, 2.5)  # J/kg/m, in falling powers of the grade
MINETTI_RUN = (155.4, -30.4, -43.3, 46.3, 19.5, 3.6)


def _lcda(going: Going) -> Floats:
    """W (1.44 + η (1.94 S^0.43 + 0.24 S⁴ + 0.34 S G (1 − 1.05^(1 − 1.1^(G + 32))))), times the load
    factor 1 + 1.96 (L/W)^1.36. A run, which it does not cover, costs the ACSM's."""
    speed, percent = going.speed, 100.0 * going.grade
    climb = 0.34 * speed * percent * (1.0 - 1.05 ** (1.0 - 1.1 ** (percent + 32.0)))
    walking = STANDING + going.terrain * (1.94 * speed**0.43 + 0.24 * speed**4 + climb)
    running = WATTS_PER_VO2 * (RESTING_VO2 + going.terrain * _running_vo2(going))
    return _lcda_mass(going) * _by_gait(going, walking, running)


def _lcda_mass(going: Going) -> float:
    return going.body_mass * (1.0 + 1.96 * (going.load_mass / going.body_mass) ** 1.36)


def _pandolf(going: Going) -> Floats:
    """1.5 W + 2 (W + L)(L/W)² + η (W + L)(1.5 S² + 0.35 S G), less, downhill, Santee's
    η (G (W + L) S / 3.5 − (W + L)(G + 6)²/W + 25 − S²). It is never under standing."""
    body, total = going.body_mass, going.body_mass + going.load_mass
    speed, percent = going.speed, 100.0 * going.grade
    standing = 1.5 * body + 2.0 * total * (going.load_mass / body) ** 2
    moving = total * (1.5 * speed**2 + 0.35 * speed * percent)
    santee = percent * total * speed / 3.5 - total * (percent + 6.0) ** 2 / body + 25.0 - speed**2
    downhill = (percent < -1e-4) & (speed > 0.0)
    return standing + going.terrain * np.maximum(moving - santee * downhill, 0.0)


def _acsm(going: Going) -> Floats:
    """In ml/kg/min over 3.5 at rest, for s in m/min and the grade g: walking 0.1 s + 1.8 s g, and
    running 0.2 s + 0.9 s g. The bench step, 0.2 f + 1.33 × 1.8 h f, goes up and down f times a
    minute; so stairs cost 0.1 f + 1.8 h f up, and 0.1 f + 0.33 × 1.8 h f down."""
    walking = 60.0 * going.speed * (0.1 + 1.8 * going.grade)
    height = 60.0 * np.abs(going.rising)  # h f
    stepping = height * (
        0.1 / np.maximum(going.riser, 1e-9) + 1.8 * (1.0 - 0.67 * (going.grade < 0))
    )
    moving = np.where(going.riser > 0.0, stepping, _by_gait(going, walking, _running_vo2(going)))
    return WATTS_PER_VO2 * _burdened(going, RESTING_VO2, moving)


def _minetti(going: Going) -> Floats:
    """A polynomial in the grade gives the joules over standing for each kg and metre."""
    walking, running = (np.polyval(terms, going.grade) for terms in (MINETTI_WALK, MINETTI_RUN))
    return _burdened(going, STANDING, going.speed * _by_gait(going, walking, running))


def _running_vo2(going: Going) -> Floats:
    return 60.0 * going.speed * (0.2 + 0.9 * np.maximum(going.grade, 0.0))


def _by_gait(going: Going, walking: Floats, running: Floats) -> Floats:
    return walking + (running - walking) * np.interp(going.speed, WALK_TO_RUN, (0.0, 1.0))


def _burdened(going: Going, resting: float, moving: Floats) -> Floats:
    """For an equation per kg with no load or ground: moving scales with all the mass, and η."""
    return going.body_mass * resting + going.terrain * (going.body_mass + going.load_mass) * moving


MODELS = {
    model.name: model
    for model in (
        EnergyModel(
            "lcda",
            _lcda,
            "Looney et al. 2019 and 2022",
            (0.0, 1.96),
            (-0.40, 0.45),
            lifted=_lcda_mass,
        ),
        EnergyModel("pandolf", _pandolf, "Pandolf 1977; Santee 2001", (0.0, 1.96), (-0.12, 0.25)),
        EnergyModel("acsm", _acsm, "ACSM; Glass and Dwyer 2007", (0.0, 5.0), (0.0, 0.25), True),
        EnergyModel("minetti", _minetti, "Minetti et al. 2002", (0.0, 5.0), (-0.45, 0.45)),
    )
}


def energy_model(name: str) -> EnergyModel:
    """The built-in model of that name."""
    if name not in MODELS:
        hint = '; Tobler gives time, not energy, so write pace = "tobler"' * (name == "tobler")
        raise InputError(f"model is {name!r}; use {', '.join(MODELS)}{hint}")
    return MODELS[name]


def tobler_speed(grade: Floats | float) -> Floats:
    """Tobler's hiking function, 6 exp(−3.5 |grade + 0.05|) km/h on the map, in m/s."""
    return 6.0 / 3.6 * np.exp(-3.5 * np.abs(np.add(grade, 0.05)))

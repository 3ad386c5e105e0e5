"""A toy model of a plate-fin heat sink in a duct, as a simulator for paretogen."""

import json
import math
import sys

SIDE = 0.08  # m, of the square base
BASE_THICKNESS = 0.004  # m
TEMPERATURE_RISE = 50.0  # K, of the base above the incoming air
SMALLEST_GAP = 0.0005  # m
CONDUCTIVITY = {"aluminium": 205.0, "copper": 390.0}  # W/(m K)
DENSITY = {"aluminium": 2700.0, "copper": 8960.0}  # kg/m^3
AIR_CONDUCTIVITY = 0.026  # W/(m K)
AIR_VISCOSITY = 1.6e-5  # m^2/s
AIR_HEAT_CAPACITY = 1180.0  # J/(m^3 K)
AIR_PRANDTL = 0.71


def simulate(
    fin_height: float, fin_thickness: float, fins: int, airflow: float, metal: str
) -> dict[str, float | str]:
    """Returns the study's outputs, or an error for a design that cannot be made."""
    height, thickness = fin_height / 1000, fin_thickness / 1000
    gap = (SIDE - fins * thickness) / (fins - 1)
    if gap < SMALLEST_GAP:
        return {"error": "the fins do not fit on the base"}

    # Laminar flow along a flat plate, and a fin with an insulated tip.
    speed = airflow / ((fins - 1) * gap * height)
    reynolds = speed * SIDE / AIR_VISCOSITY
    nusselt = 0.664 * math.sqrt(reynolds) * AIR_PRANDTL ** (1 / 3)
    film = nusselt * AIR_CONDUCTIVITY / SIDE
    reach = height * math.sqrt(2 * film / (CONDUCTIVITY[metal] * thickness))
    efficiency = math.tanh(reach) / reach
    area = SIDE * (2 * fins * height * efficiency + (fins - 1) * gap)

    # The air warms as it passes, which limits what more area can do.
    capacity = AIR_HEAT_CAPACITY * airflow
    volume = SIDE * (SIDE * BASE_THICKNESS + fins * thickness * height)
    return {
        "mass": 1000 * DENSITY[metal] * volume,
        "power": capacity * TEMPERATURE_RISE * -math.expm1(-film * area / capacity),
        "noise": 10 * math.log10(100 + 2 * speed**5),
        "fin_efficiency": efficiency,  # not in the study, so it is only kept for export
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(simulate(**json.loads(line))), flush=True)

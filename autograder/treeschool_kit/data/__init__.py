"""The small data sets that lessons share.

Penguins: Gorman, Williams and Fraser (2014), Palmer Station Antarctica LTER, as packaged by Horst,
Hill and Gorman (2020). CC0.
"""

import csv
from importlib.resources import files

import numpy as np

PENGUIN_MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def ten_students() -> dict[str, np.ndarray]:
    """The lecture's table: hours of study, per cent attendance, and the result."""
    return {
        "hours": np.array([7, 3, 6, 2, 8, 4, 7, 3, 9, 2]),
        "attendance": np.array([85, 60, 90, 55, 95, 65, 80, 70, 95, 50]),
        "result": np.array(["Pass", "Fail"] * 5),
    }


def penguins() -> dict[str, np.ndarray]:
    """344 Palmer penguins by column: species, island, sex and four measurements.

    A missing measurement is NaN, and a missing sex is "".
    """
    text = files(__name__).joinpath("penguins.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    table = {name: np.array([row[name] for row in rows]) for name in ("species", "island", "sex")}
    for name in PENGUIN_MEASUREMENTS:
        table[name] = np.array([float(row[name] or "nan") for row in rows])
    return table

"""Displays for the lesson on classification trees."""

from collections.abc import Iterable, Sequence
from typing import Any


def print_rules(rules: Iterable[Any], names: Sequence[str]) -> None:
    """Write (conditions, value) pairs as sentences."""
    for conditions, value in rules:
        tests = " and ".join(f"{names[int(j)]} {sign} {t:.5g}" for j, sign, t in conditions)
        print(f"if {tests}: {value}" if tests else f"always {value}")

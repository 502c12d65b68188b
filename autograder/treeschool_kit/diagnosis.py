"""Recognise known mistakes by their results."""

from collections.abc import Mapping, Sequence
from typing import Any

from .plain import close
from .verdicts import Verdict

# With more failures than this left unexplained, a match is likely to be a coincidence.
UNEXPLAINED_SHARE = 0.25


def diagnose(
    verdicts: Sequence[Verdict | None], mistakes: Mapping[str, Mapping[int, Any]]
) -> dict[int, str]:
    """Return the name of the mistake behind each failed check that one explains.

    `verdicts` has None for a check that never ran. `mistakes` has each mistake's symptoms on the
    checks that it fails. Where two mistakes fit equally well, neither is named.
    """
    failed = {i for i, verdict in enumerate(verdicts) if verdict and not verdict.passed}
    fits = {name: _fit(verdicts, symptoms) for name, symptoms in mistakes.items()}
    named: dict[int, str] = {}
    while True:
        left = failed - named.keys()
        # A second mistake has to show in checks of its own.
        open_fits = {name: fit for name, fit in fits.items() if fit and fit <= left}
        most = max(map(len, open_fits.values()), default=0)
        leaders = [name for name, fit in open_fits.items() if len(fit) == most]
        exact = [name for name in leaders if len(mistakes[name]) == most]
        leaders = exact or leaders
        if not leaders or any(fits[leaders[0]] & fits[name] for name in leaders[1:]):
            break
        named |= dict.fromkeys(fits[leaders[0]], leaders[0])
    return named if len(left) <= min(UNEXPLAINED_SHARE * len(verdicts), len(named)) else {}


def _fit(verdicts: Sequence[Verdict | None], symptoms: Mapping[int, Any]) -> set[int]:
    """Return the checks on which an answer shows a mistake, or none if any speaks against it."""
    shown, excused = set(), 0
    for index, symptom in symptoms.items():
        verdict = verdicts[index]
        if verdict is None:
            continue
        if not verdict.passed and close(verdict.symptom, symptom, 1e-5, 1e-6):
            shown.add(index)
        elif _broke_down(symptom) or (not verdict.passed and _broke_down(verdict.symptom)):
            # Two ways of writing one mistake often part on an edge, where one of them crashes.
            excused += 1
        else:
            return set()
    return shown if excused * 3 <= len(shown) else set()


def _broke_down(symptom: Any) -> bool:
    return symptom != symptom or (isinstance(symptom, dict) and symptom.keys() == {"raised"})

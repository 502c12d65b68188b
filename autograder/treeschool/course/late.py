"""Late work: an nbgrader late-policy plug-in."""

import logging
import math
from collections.abc import Callable

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import Dict, Float, TraitError, Unicode
from traitlets.config import Config

from treeschool.errors import TreeschoolError

HOUR, DAY = 3600, 86400


class LatePolicy(LateSubmissionPlugin):
    """With no percentage set, this is nbgrader's own policy, which by default takes nothing."""

    percent_per_day = Float(
        0, min=0, max=100, help="The share of the score lost for each day begun."
    ).tag(config=True)
    grace_hours = Float(0, min=0, help="Days are counted from this long after the due date.").tag(
        config=True
    )
    extension_hours = Dict(
        Dict(Float(min=0), key_trait=Unicode()),
        help='Extensions, as {"assignment": {"student": hours}}.',
    ).tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        extensions = self.extension_hours.get(getattr(self.parent, "assignment_id", ""), {})
        late = total_seconds_late - HOUR * (self.grace_hours + extensions.get(student_id, 0))
        if late <= 0:
            return None
        if not self.percent_per_day:
            return super().late_submission_penalty(student_id, score, late)
        return round(score * min(1, math.ceil(late / DAY) * self.percent_per_day / 100), 6)


def late_penalties(config: Config, assignment: str) -> Callable[[str, float, float], float | None]:
    """Return the course's policy, ours or another: (student, score, seconds late) to a penalty."""
    try:
        step = AssignLatePenalties(config=config)
        step.assignment_id = assignment
        step.init_plugin()
    except TraitError as problem:
        raise TreeschoolError(f"Mend the late policy in nbgrader_config.py: {problem}") from None
    step.plugin_inst.log = logging.getLogger(__name__)

    def penalty(student: str, score: float, seconds_late: float) -> float | None:
        if seconds_late <= 0:
            return None
        taken = step.plugin_inst.late_submission_penalty(student, score, seconds_late)
        return None if taken is None else max(0.0, min(float(taken), score))

    return penalty

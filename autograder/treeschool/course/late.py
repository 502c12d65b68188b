"""Late work: an nbgrader late-policy plug-in."""

import logging
import math
from datetime import datetime, timedelta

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

    def extension_seconds(self, assignment: str, student: str) -> float:
        return HOUR * self.extension_hours.get(assignment, {}).get(student, 0)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        extension = self.extension_seconds(getattr(self.parent, "assignment_id", ""), student_id)
        late = total_seconds_late - extension - HOUR * self.grace_hours
        if late <= 0:
            return None
        if not self.percent_per_day:
            return super().late_submission_penalty(student_id, score, late)
        return round(score * min(1, math.ceil(late / DAY) * self.percent_per_day / 100), 6)


class Lateness:
    """Applies the course's policy, ours or another, to one assignment."""

    def __init__(self, config: Config, assignment: str, due: datetime | None) -> None:
        self._assignment, self._due = assignment, due
        try:
            step = AssignLatePenalties(config=config)
            step.assignment_id = assignment
            step.init_plugin()
        except TraitError as problem:
            raise TreeschoolError(
                f"Mend the late policy in nbgrader_config.py: {problem}"
            ) from None
        self._policy = step.plugin_inst
        self._policy.log = logging.getLogger(__name__)

    def of(
        self, student: str, score: float, handed_in: datetime | None, extension: timedelta | None
    ) -> tuple[float, float | None]:
        """Return the seconds late after any extension, and the penalty if there is one."""
        if not handed_in or not self._due:
            return 0.0, None
        late = (handed_in - self._due - (extension or timedelta())).total_seconds()
        taken = self._policy.late_submission_penalty(student, score, late) if late > 0 else None
        if isinstance(self._policy, LatePolicy):
            late -= self._policy.extension_seconds(self._assignment, student)
        return max(0.0, late), None if taken is None else max(0.0, min(float(taken), score))

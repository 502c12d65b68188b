"""Run a selection of statements and a list of calls, carrying on past whatever stops a process."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from treeschool.grading.confined.job import WALL_SECONDS, Job, Step
from treeschool.grading.reading import Unreadable
from treeschool.grading.sandbox import Sandbox
from treeschool_kit.calls import Outcome
from treeschool_kit.verdicts import STOPPED

MAX_STOPPED_CALLS = 6
MAX_STOPPED_STEPS = 8
# Once a function has been stopped, the calls after it get this share of the time.
SHORTER = 1 / 8


@dataclass(frozen=True)
class Run:
    """`outcomes` has None for a call that was not tried. `found` is whether the function exists."""

    found: bool
    outcomes: list[Outcome | None]


class Runner:
    """Runs one submission's jobs, and remembers which of its statements failed."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._deadline = time.monotonic() + WALL_SECONDS
        self.failed_steps: dict[Step, Outcome] = {}
        self._stopped_steps: set[Step] = set()

    def run(self, job: Job, groups: Iterable[range] = ()) -> Run:
        """After a call is stopped, the rest of its group is not tried."""
        outcomes: list[Outcome | None] = [None] * len(job.calls)
        waiting, stops = list(range(len(job.calls))), 0
        group_of = {index: group for group in groups for index in group}
        while waiting and stops < MAX_STOPPED_CALLS:
            if time.monotonic() > self._deadline:
                raise Unreadable(
                    f"was still running after {WALL_SECONDS / 60:g} minutes, the limit"
                )
            steps = [step for step in job.steps if step not in self._stopped_steps]
            if len(job.steps) - len(steps) > MAX_STOPPED_STEPS:
                return Run(False, outcomes)
            calls = [job.calls[index] for index in waiting]
            seconds = job.seconds * (SHORTER if stops else 1)
            replies, ending = self._sandbox.run(
                replace(job, steps=steps, calls=calls, seconds=seconds)
            )
            stopped = Outcome(error=STOPPED, message=ending)
            if not any(reply.error == STOPPED for reply in replies):
                replies.append(stopped)
            if self._a_step_stopped(steps, replies, noted=not job.everything):
                continue
            if replies[len(steps)].error:
                return Run(False, outcomes)
            for index, reply in zip(waiting, replies[len(steps) + 1 :]):
                outcomes[index] = reply
                if reply.error == STOPPED:
                    break
            else:
                break
            stops += 1
            waiting = [i for i in waiting if i > index and i not in group_of.get(index, ())]
        return Run(True, outcomes)

    def _a_step_stopped(self, steps: list[Step], replies: list[Outcome], noted: bool) -> bool:
        for step, reply in zip(steps, replies):
            if reply.error and noted:
                self.failed_steps.setdefault(step, reply)
            if reply.error == STOPPED:
                self._stopped_steps.add(step)
                return True
        return False

"""The one error that reaches a user."""

import errno


class TreeschoolError(Exception):
    """Something that the user can mend. The message names the file and the fix."""


def explain_os_error(problem: OSError) -> str:
    """Put a full disk or a refused permission into the same form."""
    fixes = {errno.ENOSPC: "Free some space", errno.EACCES: "Mend its permissions"}
    fix = fixes.get(problem.errno or 0, "Mend that")
    cause = ": ".join(str(part) for part in (problem.filename, problem.strerror or problem) if part)
    return f"{cause}. {fix}, and run the command again."

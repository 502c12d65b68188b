"""The one error that reaches a user."""


class TreeschoolError(Exception):
    """Something that the user can mend. The message names the file and the fix."""

"""A student as an LMS names them."""

from dataclasses import dataclass
from enum import StrEnum


class Lms(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"


@dataclass(frozen=True)
class Person:
    """`logins` are other ids that a sheet gives, such as a user name."""

    lms: Lms
    id: str
    name: str = ""
    email: str = ""
    logins: tuple[str, ...] = ()

    @property
    def is_anonymous(self) -> bool:
        return self.lms == Lms.CANVAS and self.id.startswith("anon_")

    @property
    def id_lasts(self) -> bool:
        """Whether the next assignment will have the same id for them."""
        return self.lms != Lms.MOODLE and not self.is_anonymous

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

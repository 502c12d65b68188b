"""Turn Blackboard's local times into UTC, which nbgrader's due dates are in."""

from collections import Counter
from datetime import UTC, datetime, timezone
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from traitlets.config import Config

from treeschool.course.layout import CONFIG_FILE
from treeschool.course.lms.archives import BadArchive
from treeschool.errors import TreeschoolError

SETTING = f'c.Blackboard.timezone in {CONFIG_FILE} to a name such as "America/Chicago"'


def utc_time(local_time: str, abbreviation: str, config: Config) -> tuple[datetime, str]:
    """Return the time, and how its zone was chosen."""
    try:
        local = datetime.strptime(local_time, "%Y-%m-%d-%H-%M-%S")
        if zone := _configured_zone(config):
            return local.replace(tzinfo=zone).astimezone(UTC), f"{zone}, as {CONFIG_FILE} says"
        if offset := _commonest_offset(abbreviation, local.replace(minute=0, second=0)):
            how = f"{abbreviation}, as the receipts say, which is taken to be {offset}"
            return local.replace(tzinfo=offset).astimezone(UTC), how
        here = local.astimezone()
        return here.astimezone(UTC), f"{here.tzname()}, which is only this computer's zone"
    except (ValueError, OverflowError):
        raise BadArchive(f"holds an impossible time, {local_time}") from None


def _configured_zone(config: Config) -> ZoneInfo | None:
    name = config.Blackboard.get("timezone", "")
    try:
        return ZoneInfo(str(name)) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise TreeschoolError(f"There is no time zone {name}. Set {SETTING}.") from None


@cache
def _commonest_offset(abbreviation: str, hour: datetime) -> timezone | None:
    """Some abbreviations, such as CST, stand for several offsets."""
    times = (hour.replace(tzinfo=zone, fold=fold) for zone in _zones() for fold in (0, 1))
    offsets = Counter(time.utcoffset() for time in times if time.tzname() == abbreviation)
    return next((timezone(o) for o, _ in offsets.most_common() if o is not None), None)


@cache
def _zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in sorted(available_timezones())]

"""Tell from a download's file names who handed in what."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from treeschool.course.lms.archives import (
    BadArchive,
    is_litter,
    members,
    require_readable,
    safe_path,
)
from treeschool.course.lms.people import Lms, Person

FOLDERS = r"(?:[^/]*/)*?"
# A student's own file name can look like anything, so each pattern takes the first fit.
PATTERNS = {
    Lms.MOODLE: FOLDERS + r"(?P<name>[^/]*?)_(?P<id>\d+)(?P<plugin>_assignsubmission_[a-z0-9]+_?)"
    r"/?(?P<file>.+)",
    Lms.BLACKBOARD: FOLDERS + r"(?P<stem>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:\.txt|_(?P<file>[^/]+))",
    Lms.CANVAS: FOLDERS + r"(?P<prefix>(?:(?P<name>[^/]*?)_)??(?P<late>LATE_)?"
    r"(?P<id>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d{0,19})_|(?=(?:text|link)\.html$)))(?P<file>[^/]+)",
}
# The date comes before the first empty line. Further down is text that the student wrote.
RECEIPT_ZONE = re.compile(r"(?:.+\n)+?.*\d:\d\d.*\s([A-Z]{3,5}) *\n")
MAX_RECEIPT_BYTES = 2**20
MAX_NAME_LENGTH = 1000
Found = list[tuple[re.Match[str], ZipInfo]]


@dataclass
class HandIn:
    """One student's files from one attempt.

    rank: sorts a student's attempts from old to new.
    reply_prefix: how the LMS wants the name of a feedback file to start.
    local_time, zone: Blackboard's, with the zone as its receipt abbreviates it.
    """

    person: Person
    files: list[tuple[PurePosixPath, ZipInfo]]
    rank: str
    reply_prefix: str = ""
    late: bool = False
    local_time: str = ""
    zone: str = ""
    receipt: ZipInfo | None = None

    @property
    def zipped(self) -> str:
        """The zip's own date on the files: that of the hand-in or of the download, in any zone."""
        return _zipped([member for _, member in self.files])


@dataclass
class Download:
    """Each file of the zip is in a hand-in, among the strays, or in one of the counts."""

    lms: Lms
    hand_ins: list[HandIn] = field(default_factory=list)
    strays: list[ZipInfo] = field(default_factory=list)
    litter: int = 0
    worksheets: int = 0


def read_download(archive: ZipFile) -> Download:
    everything = members(archive)
    files = [(str(path), member) for path, member in everything if not is_litter(path)]
    for name, member in files:
        require_readable(member)
        if len(name) > MAX_NAME_LENGTH:
            raise BadArchive(f"holds a name longer than the limit of {MAX_NAME_LENGTH} letters")
    fits = {
        lms: [(fit, member) for name, member in files if (fit := re.fullmatch(pattern, name))]
        for lms, pattern in PATTERNS.items()
    }
    lms = max(fits, key=lambda lms: len(fits[lms]))
    if not fits[lms]:
        example = f"a file in it is named {files[-1][0]}" if files else "it is empty"
        raise BadArchive(f"is not a Canvas, Moodle or Blackboard download: {example}")
    known = {member for _, member in fits[lms]}
    strays = [member for _, member in files if member not in known]
    if lms == Lms.BLACKBOARD:
        hand_ins = _blackboard(fits[lms], archive, strays)
    else:
        hand_ins = _canvas(fits[lms]) if lms == Lms.CANVAS else _moodle(fits[lms])
    in_order = sorted(hand_ins, key=lambda hand_in: (hand_in.person.id, hand_in.rank))
    return Download(lms, in_order, strays, len(everything) - len(files))


def _canvas(found: Found) -> Iterator[HandIn]:
    """A download holds one attempt for each student. Attachment ids grow with time."""
    for group in _by_person(sorted(found, key=lambda pair: -int(pair[0]["attachment"] or 0))):
        newest = group[0][0]
        yield HandIn(
            Person(Lms.CANVAS, newest["id"], newest["name"] or ""),
            _files(group),
            rank=(newest["attachment"] or "").zfill(20),
            reply_prefix=newest["prefix"],
            late=bool(newest["late"]),
        )


def _moodle(found: Found) -> Iterator[HandIn]:
    for group in _by_person(found):
        fit = max((fit for fit, _ in group), key=lambda fit: "_file" in fit["plugin"])
        # On upload, Moodle takes the text after the first underscore for the id.
        folder = f"{fit['name'].replace('_', ' ')}_{fit['id']}{fit['plugin']}/"
        person = Person(Lms.MOODLE, fit["id"], fit["name"])
        yield HandIn(person, _files(group), _zipped([member for _, member in group]), folder)


def _blackboard(found: Found, archive: ZipFile, strays: list[ZipInfo]) -> Iterator[HandIn]:
    """Files that a receipt claims are taken out of `strays`."""
    receipts = {member: _receipt(archive, member) for fit, member in found if not fit["file"]}
    title, names = _title_and_names(found, receipts)
    unclaimed = {safe_path(member.filename).name: member for member in strays}
    for group in _grouped(found, "stem", "time"):
        stem, time = group[0][0].group("stem", "time")
        if not stem.startswith(title) or stem == title:
            raise BadArchive(f"mixes {title[:-1]} with another assignment, in {stem}")
        person = Person(Lms.BLACKBOARD, stem.removeprefix(title), names.get(stem, ""))
        receipt = next((member for _, member in group if member in receipts), None)
        text, files = receipts[receipt] if receipt else "", _files(group)
        # Blackboard renames a file with unusual letters, and only the receipt says whose it is.
        listed = text.rpartition("\nFiles:")[2]
        for original, stored in re.findall(r"Original filename: (.+)\n\s*Filename: (.+)", listed):
            if member := unclaimed.pop(stored.strip(), None):
                strays.remove(member)
                files.append((PurePosixPath(re.sub(r"[/\\\0]|^\.", "_", original)), member))
        zone = RECEIPT_ZONE.match(text[:MAX_NAME_LENGTH])
        yield HandIn(
            person, files, time, local_time=time, zone=zone[1] if zone else "", receipt=receipt
        )


def _title_and_names(found: Found, receipts: dict[ZipInfo, str]) -> tuple[str, dict[str, str]]:
    """Both halves of TITLE_USERNAME can hold underscores. A receipt says where they part."""
    shared = os.path.commonprefix([fit["stem"] for fit, _ in found])  # noqa: RUF071
    title, names = shared[: shared.rfind("_") + 1], {}
    for fit, member in found:
        first_line = re.match(r"[^:\n]*: *(.*)\((.+)\)", receipts.get(member, "")[:500])
        if first_line and fit["stem"].endswith(f"_{first_line[2]}"):
            title = fit["stem"].removesuffix(first_line[2])
            names[fit["stem"]] = first_line[1].strip()
    return title, names


def _receipt(archive: ZipFile, member: ZipInfo) -> str:
    with archive.open(member) as file:
        return file.read(MAX_RECEIPT_BYTES).decode(errors="replace").replace("\r", "")


def _by_person(found: Found) -> list[Found]:
    groups = _grouped(found, "id")
    for group in groups:
        if len(names := {fit["name"] or "" for fit, _ in group}) > 1:
            both = " and ".join(sorted(names))
            raise BadArchive(f"gives the id {group[0][0]['id']} to {both}")
    return groups


def _grouped(found: Found, *keys: str) -> list[Found]:
    groups = defaultdict(list)
    for fit, member in found:
        groups[tuple(fit[key] for key in keys)].append((fit, member))
    return list(groups.values())


def _files(group: Found) -> list[tuple[PurePosixPath, ZipInfo]]:
    paths = [(safe_path(fit["file"]), member) for fit, member in group if fit["file"]]
    return [(path if path.name else PurePosixPath("file"), member) for path, member in paths]


def _zipped(files: list[ZipInfo]) -> str:
    latest = max((member.date_time for member in files), default=(0,) * 6)
    return "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*latest)

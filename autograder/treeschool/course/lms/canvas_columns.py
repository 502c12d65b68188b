"""Choose an assignment's column among the many in a Canvas sheet."""

import re

from treeschool.syllabus import NAMES

CANVAS_ID = re.compile(r"\s*\(\d+\)$")
NOT_FOR_GRADES = re.compile(
    r"student( name)?|(last|first)name|(sis \w+ |integration )?id|section|root account|", re.I
)
# With any other word, as in "Entropy quiz", it may be another piece of work.
PLAIN_WORDS = {"hw", "homework", "assignment", "lab", "problem", "set", "ps", "week", "a", "and"}
OTHER_WORK = {"quiz", "exam", "midterm", "final", "essay", "project", "attendance"}


def choose_column(titles: list[str], points: list[str], assignment: str, wanted: str) -> int:
    """Raise LookupError, saying why, unless exactly one fits."""
    read_only = {c for c, text in enumerate(points) if text.startswith("(")}
    columns = {
        column: CANVAS_ID.sub("", title)
        for column, title in enumerate(titles)
        if column not in read_only and not NOT_FOR_GRADES.fullmatch(title)
    }
    assignments = [column for column in columns if CANVAS_ID.search(titles[column])]
    if wanted:
        choices = [
            [c for c in columns if titles[c].casefold() == wanted.strip().casefold()],
            [c for c in columns if _words(columns[c]) == _words(wanted)],
        ]
    else:
        choices = [[c for c in columns if _names(columns[c], assignment)]]
        if len(assignments) == 1 and not _is_other_work(columns[assignments[0]]):
            choices.append(assignments)
    found = next(filter(None, choices), [])
    if len(found) == 1:
        return found[0]
    listed = "; ".join(titles[column] for column in found or assignments or columns)
    raise LookupError(
        f"has {'several columns' if found else 'no column'} for {wanted or assignment}. "
        + (f"Choose with --column from: {listed}." if listed else "Add the assignment in Canvas.")
    )


def _is_other_work(title: str) -> bool:
    return bool(OTHER_WORK.intersection(_words(title))) or any(_names(title, n) for n in NAMES)


def _names(title: str, assignment: str) -> bool:
    words, own = _words(title), _words(assignment)
    topic = [word for word in own if not word.isdigit() and word not in PLAIN_WORDS]
    return words == own or (
        bool(topic) and topic == [w for w in words if not w.isdigit() and w not in PLAIN_WORDS]
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())

"""Fits a document's lessons into chapters that may hold an earlier copy of them, edited or not."""

from collections.abc import Sequence, Set

from notions.formats.doubts import asked
from notions.plain import fingerprint, folded

_READINGS = {"both": "Keep both", "file": "Take the file's", "course": "Keep the course's"}


def mark_of(lesson: str) -> str:
    return fingerprint(lesson, 12)


def with_lessons(chapter: str, held: Sequence[str], new: Sequence[str], imported: Set[str]) -> tuple[str, ...]:
    """Lessons are paired by their headings. `imported` has the marks of all that earlier files brought."""
    lessons = list(held)
    free = [at for at, lesson in enumerate(held) if lesson not in new]
    for lesson in (each for each in new if each not in held):
        at = next((at for at in free if _heading(held[at]) == _heading(lesson)), None)
        if at is None:
            lessons.append(lesson)
            continue
        free.remove(at)
        if mark_of(held[at]) in imported:
            reading = "file"
        elif mark_of(lesson) in imported:
            reading = "course"
        else:
            question = f"“{chapter}” has another lesson called “{_heading(lesson)[:80]}”, as written in the studio."
            reading = asked(f"lesson-{mark_of(lesson)}", question, _READINGS, "both")
        if reading == "file":
            lessons[at] = lesson
        lessons += [lesson] * (reading == "both")
    return tuple(lessons)


def _heading(lesson: str) -> str:
    return folded(lesson.partition("\n")[0].lstrip("# ")) if lesson.startswith("#") else ""

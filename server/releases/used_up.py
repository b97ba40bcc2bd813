"""Which chapters students have used up: they have answered every question that practice can draw."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from notions.authoring.gaps import Gap, about, found
from notions.course.content import Chapter
from notions.plain import converter
from server.courses.models import Course
from server.releases.models import Usage

_SHARE_WORTH_TELLING = 0.1  # of the students who began the chapter


@dataclass
class Count:
    release: str  # whose questions are counted
    last_record: int
    time: float
    student: int = 0  # the last that was counted
    answers: int = 0
    questions: dict[str, int] = field(default_factory=dict)  # these three are by chapter
    began: Counter[str] = field(default_factory=Counter)
    used_up: Counter[str] = field(default_factory=Counter)


def used_up_gaps(course: Course, practice: Mapping[Chapter, int]) -> list[Gap]:
    """Advice from the last finished count. A chapter that has gained `practice` questions since is left out."""
    tally = read_count(Usage.objects.filter(course=course).values_list("finished", flat=True).first() or "")
    if not tally:
        return []
    shares = {
        chapter: tally.used_up[chapter.id] / tally.began[chapter.id]
        for chapter, size in practice.items()
        if 0 < size <= tally.questions.get(chapter.id, 0)
    }
    findings = [
        about(c, "questions", f"{tally.used_up[c.id]:,} of {tally.began[c.id]:,} students who began it.")
        for c in sorted(shares, key=lambda chapter: -shares[chapter])
        if shares[c] >= _SHARE_WORTH_TELLING
    ]
    remedy = "These students have answered every question, and now get repeats. Add new ones."
    return found(Gap("Questions that students have used up", remedy, findings))


def read_count(text: str) -> Count | None:
    return converter.loads(text, Count) if text else None

"""What is coming for a student: assigned chapters and the next test, or else the chapters that are next for them."""

from notions.advice.advising import advise
from notions.course.content import Chapter
from notions.course.outline import Outline
from notions.learner.agenda import Stage, agenda
from notions.learner.assignment import Assignment
from notions.learner.state import Learner
from notions.quiz.choosing_in_tests import pools_of
from server.insights.warning.history import StudentPast
from server.insights.warning.outlook import Prospect


def key_of(test: str, chapter: str = "") -> str:
    return f"test {test}" if test else f"chapter {chapter}"


def is_ahead(chapter: Chapter, grade: int, outline: Outline) -> bool:
    """Whether the chapter is above the student's grade. Doing badly there is no cause for a warning."""
    return chapter.grade > max(grade, outline.grade_or_first(None))


def coming(learner: Learner, assignments: list[Assignment], history: StudentPast, now: float) -> list[Prospect]:
    """The student's next test and assigned chapters, or else their next chapters. Levels are not filled in."""
    outline = learner.release.outline
    tasks = agenda(assignments, history.records_in(_sittings_for(assignments, history)), now, outline.pools)
    tests = (
        Prospect(key_of(test.id), "test", test.title, test.chapters, test.closes)
        for test in (task.assignment for task in tasks if task.stage in (Stage.DUE, Stage.UPCOMING))
        if test.is_test and pools_of(outline, test.chapters)
    )
    chapters: dict[str, Prospect] = {}
    for task in tasks:
        for id in task.left:
            title = outline.graph.chapters[id].title
            chapters.setdefault(id, Prospect(key_of("", id), "assigned", title, (id,), task.assignment.closes))
    return [*filter(None, [next(tests, None)]), *chapters.values()] or _next_chapters(learner)


def _sittings_for(assignments: list[Assignment], history: StudentPast) -> set[str]:
    if not assignments:
        return set()
    tests, since = {each.id for each in assignments}, min(each.opens for each in assignments)
    chapters = {chapter for each in assignments if not each.is_test for chapter in each.chapters}
    quizzes = {id for id, end in history.log.ends.items() if end.time >= since and end.chapter in chapters}
    return quizzes | {id for id, (first, *_) in history.sittings.items() if first.assignment in tests}


def _next_chapters(learner: Learner) -> list[Prospect]:
    """The first two chapters that the adviser suggests. The course's next stands in for any that lie beyond it."""
    outline = learner.release.outline
    steps = [each.chapter for each in advise(learner, learner.latest).suggestions[:2] if each.is_a_chapter]
    own = [each for each in steps if not is_ahead(each, learner.grade, outline)]
    if unreached := _unreached(learner):
        own = list(dict.fromkeys(unreached[0] if each in unreached else each for each in own))
    return [Prospect(key_of("", each.id), "next", each.title, (each.id,)) for each in own]


def _unreached(learner: Learner) -> list[Chapter]:
    """The chapters of the student's grade that come after the last one in which they have finished a quiz."""
    outline = learner.release.outline
    grade = outline.nearest_grade(learner.grade)
    own = [each for each in outline.graph.chapters.values() if each.grade == grade and each.id in outline.pools]
    reached = max((place for place, each in enumerate(own, 1) if each.id in learner.past.studied), default=0)
    return own[reached:]

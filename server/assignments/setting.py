"""Setting, changing, closing and withdrawing an assignment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.text import Truncator

from notions.course.release import Release
from notions.errors import Refused, Stale
from notions.learner.assignment import TEST_LENGTH
from notions.quiz import choosing_in_tests
from server.accounts.models import User
from server.assignments.models import LONGEST_TITLE, Assignment, ExtraTime
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.traces.learners import live
from server.traces.models import Record


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What a tutor decides about an assignment. Students are given by primary key."""

    chapters: Sequence[str]
    classes: Sequence[SchoolClass]
    opens: float
    closes: float | None = None
    title: str = ""  # empty: named after its chapters
    length: int = TEST_LENGTH
    minutes: int | None = None
    chosen: Sequence[int] | None = None  # None: everyone
    extra_minutes: Mapping[int, int] = field(default_factory=dict)  # 0 takes it away; a student left out keeps theirs


@transaction.atomic
def save(assignment: Assignment, terms: Terms, seen: str | None = None) -> Assignment:
    """Checks the terms and stores them. Raises `Stale` unless `seen`, if given, is the stored revision."""
    stored = Assignment.objects.select_for_update().filter(pk=assignment.pk).first()
    if stored and seen not in (None, stored.revision):
        raise Stale("Someone changed this while you were editing it. Saving again replaces their changes.")
    release = release_for(assignment)
    _check_times(assignment, terms)
    _check_students(assignment, terms)
    chapters = _checked_chapters(assignment, terms, release, stored)
    if assignment.is_test and not (stored and stored.chapters == chapters):
        assignment.first = _first_question(assignment, chapters, release)
    assignment.title = terms.title or _title_from(chapters, release)
    assignment.chapters, assignment.opens, assignment.closes = chapters, terms.opens, terms.closes
    assignment.length, assignment.minutes, assignment.everyone = terms.length, terms.minutes, terms.chosen is None
    assignment.save()
    assignment.classes.set([*terms.classes, *assignment.classes.filter(archived=True)])
    assignment.chosen.set(terms.chosen or ())
    _give_extra_time(assignment, terms.extra_minutes)
    if assignment.follows:
        assignment.follows.save(update_fields=["revision"])  # so phones keep this first question out of the pre-test
    return assignment


def close(assignment: Assignment, now: float) -> None:
    if now < assignment.opens:
        raise Refused("It has not opened yet. Withdraw it, or change its times.")
    if assignment.closes is None or assignment.closes > now:
        assignment.closes = now
        assignment.save(update_fields=["closes", "revision"])


def withdraw(assignment: Assignment, *, withdrawn: bool = True) -> None:
    assignment.withdrawn = withdrawn
    assignment.save(update_fields=["withdrawn", "revision"])


def why_fixed(user: User, school_class: SchoolClass, assignment: Assignment) -> str | None:
    """The reason why this user cannot change the assignment, or None. They must tutor every class that has it."""
    if school_class.archived:
        return "This class is archived, so its assignments cannot be changed."
    if assignment.classes.current().exclude(pk__in=SchoolClass.objects.visible_to(user)).exists():
        return "It also goes to a class that you do not tutor. A tutor of all its classes, or an admin, can change it."
    return None


def is_begun(assignment: Assignment) -> bool:
    return Record.objects.filter(assignment=assignment.pk).exists()


def published(course: Course) -> Release:
    if not (release := live(course)):
        raise Refused(f"“{course.title}” is not published yet, so phones have none of its questions.")
    return release


def release_for(assignment: Assignment) -> Release:
    """Raises `Refused` if there is none to take its questions from."""
    if not assignment.sealed:
        return published(assignment.course)
    if not (release := assignment.live_release()):
        raise Refused(
            f"“{assignment.course.title}” has no sealed questions, so phones hold every key. "
            "Ask its author to write some, seal them and publish."
        )
    return release


def chapter_title(release: Release | None, chapter: str) -> str:
    """The chapter's title, or its key if it has left the course."""
    known = release.outline.graph.chapters.get(chapter) if release else None
    return known.title if known else chapter


def question_counts(release: Release, *, for_a_test: bool) -> Counter[str]:
    """How many questions each chapter can ask. Only a test asks reserved questions, and it asks no card."""
    pools = release.outline.test_pools if for_a_test else release.outline.pools
    return Counter({chapter: len(pool) for chapter, pool in pools.items()})


def _check_times(assignment: Assignment, terms: Terms) -> None:
    if terms.closes is not None and terms.closes <= terms.opens:
        raise Refused("It must close after it opens.")
    if assignment.follows and terms.opens < assignment.follows.opens:
        raise Refused("A post-test cannot open before its pre-test.")


def _check_students(assignment: Assignment, terms: Terms) -> None:
    if not terms.classes:
        raise Refused("Choose at least one class.")
    taking = set(assignment.course.classes.current().values_list("pk", flat=True))
    if others := [each.name for each in terms.classes if each.pk not in taking]:
        raise Refused(f"{others[0]} is archived, or does not take “{assignment.course.title}”.")
    if terms.chosen is not None and not terms.chosen:
        raise Refused("Tick at least one student, or give it to the whole class.")
    named = {*(terms.chosen or ()), *(student for student, minutes in terms.extra_minutes.items() if minutes)}
    if named - set(User.objects.filter(classes__in=terms.classes).values_list("pk", flat=True)):
        raise Refused("A student who is chosen, or has extra time, is not in these classes.")


def _checked_chapters(assignment: Assignment, terms: Terms, release: Release, stored: Assignment | None) -> list[str]:
    """The chapters in course order. An unchanged list always passes, even if a chapter has since been retired."""
    wanted = set(terms.chapters)
    if stored and (wanted, terms.length) != (set(stored.chapters), stored.length) and is_begun(stored):
        raise Refused("Students have begun this test, so its chapters and its length must stay as they are.")
    if stored and wanted == set(stored.chapters):
        return list(stored.chapters)
    if not wanted:
        raise Refused("Tick at least one chapter.")
    if empty := wanted - question_counts(release, for_a_test=assignment.is_test).keys():
        raise Refused(f"“{chapter_title(release, min(empty))}” has no published questions to ask. Leave it out.")
    return [chapter.id for chapter in release.outline.chapters if chapter.id in wanted]


def _first_question(test: Assignment, chapters: Sequence[str], release: Release) -> str:
    """A post-test starts with one that the fewest students met in the pre-test."""
    places = choosing_in_tests.openers(release, choosing_in_tests.pools_of(release.outline, chapters), test.pk)
    questions = [choosing_in_tests.question_at(release.outline, place) for place in places]
    if not (pre_test := test.follows):
        return questions[0]
    met = Counter(Record.objects.filter(assignment=pre_test.pk).graded().values_list("graded_by__question", flat=True))
    return min(questions, key=lambda question: (question == pre_test.first, met[question]))


def _title_from(chapters: Sequence[str], release: Release) -> str:
    titles = [chapter_title(release, chapter) for chapter in chapters]
    named = ", ".join(titles) if len(titles) <= 2 else f"{titles[0]} … {titles[-1]}"
    return Truncator(named).chars(LONGEST_TITLE)


def _give_extra_time(assignment: Assignment, minutes: Mapping[int, int]) -> None:
    wanted = assignment.extra_minutes() | dict(minutes)
    assignment.extra_times.all().delete()
    ExtraTime.objects.bulk_create(
        ExtraTime(assignment=assignment, student_id=student, minutes=extra)
        for student, extra in wanted.items()
        if extra
    )

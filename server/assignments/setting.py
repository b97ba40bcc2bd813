"""Setting, changing, closing and withdrawing an assignment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.utils.text import Truncator
from django.utils.timezone import localtime
from django.utils.translation import gettext, pgettext

from notions.course.release import Release
from notions.errors import Refused
from notions.learner.assignment import TEST_LENGTH
from notions.learner.records import SittingEnd
from notions.quiz import choosing_in_tests
from server.accounts.models import User
from server.assignments.models import LONGEST_TITLE, Assignment, ExtraTime
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.merging import marks_of, merged
from server.traces.learners import live
from server.traces.models import Record, Records

REOPENED_FOR = 7 * 86_400  # seconds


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
    """Checks the terms and stores them. `seen` is the `marks` that the form was drawn with. Raises `Conflict`."""
    stored = Assignment.objects.select_for_update().filter(pk=assignment.pk).first()
    if stored and seen is not None:
        terms = _with_their_changes(stored, terms, seen)
    release = release_for(assignment)
    _check_times(assignment, terms)
    _check_students(assignment, terms)
    if stored:
        _check_history(stored, terms)
    chapters = _checked_chapters(assignment, terms, release, stored)
    if assignment.is_test and not (stored and stored.chapters == chapters):
        assignment.first = _first_question(assignment, chapters, release)
    assignment.title = terms.title or (stored.title if stored and is_begun(stored) else _title_from(chapters, release))
    assignment.chapters, assignment.opens, assignment.closes = chapters, terms.opens, terms.closes
    assignment.length, assignment.minutes, assignment.everyone = terms.length, terms.minutes, terms.chosen is None
    assignment.save()
    assignment.classes.set([*terms.classes, *assignment.classes.filter(archived=True)])
    gone = assignment.chosen.exclude(classes__in=terms.classes) if terms.chosen is not None else ()
    assignment.chosen.set([*(terms.chosen or ()), *(each.pk for each in gone)])
    _give_extra_time(assignment, terms.extra_minutes)
    if assignment.follows:
        assignment.follows.save(update_fields=["revision"])  # so phones keep this first question out of the pre-test
    return assignment


def marks(assignment: Assignment) -> str:
    return marks_of(_fields(_terms_of(assignment)))


def _terms_of(stored: Assignment) -> Terms:
    chosen = stored.chosen.filter(classes__in=stored.classes.current()).values_list("pk", flat=True).distinct()
    same = {name: getattr(stored, name) for name in ("chapters", "opens", "closes", "title", "length", "minutes")}
    classes, extra = list(stored.classes.current()), stored.extra_minutes()
    return Terms(**same, classes=classes, chosen=None if stored.everyone else list(chosen), extra_minutes=extra)


def _fields(terms: Terms) -> dict[str, Any]:
    """In a form that compares equal if it means the same, and that a person can read."""
    times = {
        name: at and f"{localtime(datetime.fromtimestamp(at, UTC)):%Y-%m-%d %H:%M}"
        for name in ("opens", "closes")
        for at in [getattr(terms, name)]
    }
    extra = sorted((student, minutes) for student, minutes in terms.extra_minutes.items() if minutes)
    who = {"classes": sorted(each.name for each in terms.classes), "chosen": terms.chosen and sorted(terms.chosen)}
    return vars(terms) | times | who | {"chapters": sorted(terms.chapters), "extra_minutes": extra}


def _in_words(name: str, value: Any) -> tuple[str, Any]:
    labels = {
        "title": pgettext("field", "title"),
        "chapters": pgettext("field", "chapters"),
        "opens": pgettext("field", "opens"),
        "closes": pgettext("field", "closes"),
        "length": pgettext("field", "length"),
        "chosen": pgettext("field", "chosen"),
        "extra_minutes": pgettext("field", "extra minutes"),
    }
    return labels.get(name, name), value


def _with_their_changes(stored: Assignment, terms: Terms, seen: str) -> Terms:
    theirs = _terms_of(stored)
    mine = _fields(terms)
    kept = [name for name, value in merged(seen, _fields(theirs), mine, _in_words).items() if value != mine[name]]
    return replace(terms, **{name: getattr(theirs, name) for name in kept})


def close(assignment: Assignment, now: float) -> None:
    if now < assignment.opens:
        raise Refused(gettext("It has not opened yet. Withdraw it, or change its times."))
    if assignment.closes is None or assignment.closes > now:
        assignment.closes = now
        assignment.save(update_fields=["closes", "revision"])


def reopen(assignment: Assignment, student: User, now: float) -> float:
    """For that student alone. Returns their new closing time."""
    if assignment.withdrawn or not assignment.as_given().is_late(now):
        raise Refused(gettext("It is not closed, so there is nothing to reopen."))
    assignment.reopenings.update_or_create(student=student, defaults={"until": (until := now + REOPENED_FOR)})
    return until


def withdraw(assignment: Assignment, *, withdrawn: bool = True) -> None:
    assignment.withdrawn = withdrawn
    assignment.save(update_fields=["withdrawn", "revision"])


def why_fixed(user: User, school_class: SchoolClass, assignment: Assignment) -> str | None:
    """The reason why this user cannot change the assignment, or None. They must tutor every class that has it."""
    if school_class.archived:
        return gettext("This class is archived, so its assignments cannot be changed.")
    if assignment.classes.current().exclude(pk__in=SchoolClass.objects.visible_to(user)).exists():
        return gettext(
            "It also goes to a class that you do not tutor. A tutor of all its classes, or an admin, can change it."
        )
    return None


def is_begun(assignment: Assignment) -> bool:
    return _work_on(assignment).exists()


def _work_on(assignment: Assignment) -> Records:
    if assignment.is_test:
        return Record.objects.filter(assignment=assignment.pk)
    students = {
        pk for each in assignment.classes.all() for pk in assignment.students_in(each).values_list("pk", flat=True)
    }
    ends = Record.objects.filter(student__in=students, kind=SittingEnd.kind, chapter__in=assignment.chapters)
    return ends.filter(course=assignment.course.slug, time__gte=assignment.opens)


def _check_history(stored: Assignment, terms: Terms) -> None:
    """Once there is work, what it was and who did it stand. It can still be given more time, or to more students."""
    if not (workers := set(_work_on(stored).values_list("student", flat=True))):
        return
    was = stored.title, set(stored.chapters), stored.length, stored.opens
    if (terms.title or stored.title, set(terms.chapters), terms.length, terms.opens) != was:
        raise Refused(
            gettext("Students have begun this, so its title, chapters, length and opening time must stay as they are.")
        )
    for school_class in stored.classes.current():
        own = workers.intersection(stored.students_in(school_class).values_list("pk", flat=True))
        there = own.intersection(school_class.students.values_list("pk", flat=True))
        is_narrowed = terms.chosen is not None and (own if stored.everyone else there) - set(terms.chosen)
        if own and (school_class not in terms.classes or is_narrowed):
            raise Refused(
                gettext(
                    "That would hide results in %(name)s. To give one student another chance, use Reopen beside "
                    "their name in the results."
                )
                % {"name": school_class.name}
            )


def published(course: Course) -> Release:
    if not (release := live(course)):
        raise Refused(
            gettext("“%(course)s” is not published yet, so phones have none of its questions.")
            % {"course": course.title}
        )
    return release


def release_for(assignment: Assignment) -> Release:
    """Raises `Refused` if there is none to take its questions from."""
    if not assignment.sealed:
        return published(assignment.course)
    if not (release := assignment.live_release()):
        raise Refused(
            gettext(
                "“%(course)s” has no sealed questions, so phones hold every key. Ask its author to write some, "
                "seal them and publish."
            )
            % {"course": assignment.course.title}
        )
    return release


def chapter_title(release: Release | None, chapter: str) -> str:
    """The last title that the chapter had in a release, or else its key."""
    return (release and release.outline.title_of(chapter)) or chapter


def question_counts(release: Release, *, for_a_test: bool) -> Counter[str]:
    """How many questions each chapter can ask. Only a test asks reserved questions, and it asks no card."""
    pools = release.outline.test_pools if for_a_test else release.outline.pools
    return Counter({chapter: len(pool) for chapter, pool in pools.items()})


def _check_times(assignment: Assignment, terms: Terms) -> None:
    if terms.closes is not None and terms.closes <= terms.opens:
        raise Refused(gettext("It must close after it opens."))
    if assignment.follows and terms.opens < assignment.follows.opens:
        raise Refused(gettext("A post-test cannot open before its pre-test."))


def _check_students(assignment: Assignment, terms: Terms) -> None:
    if not terms.classes:
        raise Refused(gettext("Choose at least one class."))
    taking = set(assignment.course.classes.current().values_list("pk", flat=True))
    if others := [each.name for each in terms.classes if each.pk not in taking]:
        raise Refused(
            gettext("%(name)s is archived, or does not take “%(course)s”.")
            % {"name": others[0], "course": assignment.course.title}
        )
    if terms.chosen is not None and not terms.chosen:
        raise Refused(gettext("Tick at least one student, or give it to the whole class."))
    named = {*(terms.chosen or ()), *(student for student, minutes in terms.extra_minutes.items() if minutes)}
    if named - set(User.objects.filter(classes__in=terms.classes).values_list("pk", flat=True)):
        raise Refused(gettext("A student who is chosen, or has extra time, is not in these classes."))


def _checked_chapters(assignment: Assignment, terms: Terms, release: Release, stored: Assignment | None) -> list[str]:
    """The chapters in course order. An unchanged list always passes, even if a chapter has since been retired."""
    wanted = set(terms.chapters)
    if stored and wanted == set(stored.chapters):
        return list(stored.chapters)
    if not wanted:
        raise Refused(gettext("Tick at least one chapter."))
    if empty := wanted - question_counts(release, for_a_test=assignment.is_test).keys():
        raise Refused(
            gettext("“%(chapter)s” has no published questions to ask. Leave it out.")
            % {"chapter": chapter_title(release, min(empty))}
        )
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

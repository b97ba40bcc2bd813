"""A class's answers in one test, put to DINA with the questions' notions as its Q-matrix."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from irt.bank import numbered
from irt.fitting.dina.diagnosis import Diagnosis, diagnose, priors_from_curves
from irt.items import Items
from notions.course.release import Release
from server.accounts.namesakes import shown_name
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.insights.outcomes.sittings import GradedAnswer, answers_in
from server.traces.learners import opened

_EARLIER_RELEASES = 3  # searched for questions that have since been retired or given a new key


class TestTaker(NamedTuple):
    pk: int
    name: str
    username: str


class _TaggedQuestion(NamedTuple):
    titles: dict[str, str]  # of its notions
    curve: tuple[float, float, float]  # a, b and c, with b counted from the mean of its chapter's grade


@dataclass(frozen=True)
class ClassDiagnosis:
    diagnosis: Diagnosis
    students: list[TestTaker]  # its people
    titles: list[list[str]]  # of the notions in each of its attributes
    without_answers: list[TestTaker]
    answers: int
    left_out: int  # skips, and answers to questions whose notions are not known


def diagnose_class(test: Assignment, school_class: SchoolClass) -> ClassDiagnosis:
    given = answers_in(test, school_class)
    known = _questions(test, [reply for replies in given.values() for reply in replies if not reply.skipped])
    used = {pk: [each for each in replies if each.item in known and not each.skipped] for pk, replies in given.items()}
    rows = test.students_in(school_class).annotate(shown=shown_name()).values_list("pk", "shown", "username")
    everyone = list(map(TestTaker._make, rows))
    students = [student for student in everyone if used.get(student.pk)]

    places = numbered(known)
    answers = [(n, places[str(each.item)], each.correct) for n, who in enumerate(students) for each in used[who.pk]]
    person, item, correct = np.array(answers, dtype=np.intp).reshape(-1, 3).T
    curves = Items(*np.array([each.curve for each in known.values()]).reshape(-1, 3).T)
    notions = [tuple(each.titles) for each in known.values()]
    diagnosis = diagnose(notions, person, item, correct.astype(bool), priors_from_curves(curves, 0.0))

    titles = {notion: title for each in known.values() for notion, title in each.titles.items()}
    return ClassDiagnosis(
        diagnosis=diagnosis,
        students=students,
        titles=[[titles[notion] for notion in merged] for merged in diagnosis.attributes],
        without_answers=[student for student in everyone if not used.get(student.pk)],
        answers=len(answers),
        left_out=sum(map(len, given.values())) - len(answers),
    )


def _questions(test: Assignment, replies: list[GradedAnswer]) -> dict[str, _TaggedQuestion]:
    """The answered questions, by item. The live release is read first, so that corrected tags are used."""
    wanted, release = {reply.item for reply in replies if reply.item}, test.live_release()
    found = _listed(release, wanted) if release else {}
    if missing := wanted - found.keys():
        last = max(reply.time for reply in replies if reply.item in missing)
        releases = test.course.releases.order_by("-number").values_list(
            "created", "sealed" if test.sealed else "digest"
        )
        earlier = [digest for created, digest in releases if digest and created.timestamp() <= last]
        for digest in earlier[:_EARLIER_RELEASES]:
            if missing := wanted - found.keys():
                found |= _listed(opened(test.course.slug, digest), missing)
    return {item: found[item] for item in sorted(found) if found[item].titles}


def _listed(release: Release, items: set[str]) -> dict[str, _TaggedQuestion]:
    outline, parameters = release.outline, release.tuning.parameters
    found = {}
    for item in items & outline.bank.index.keys():
        place = outline.bank.index[item]
        hardness = parameters.b[place] - parameters.grade_mean(outline.item_grades[place])
        titles = {notion: outline.notion_titles.get(notion, notion) for notion in outline.bank.notions[place]}
        found[item] = _TaggedQuestion(titles, (parameters.a[place], hardness, parameters.c[place]))
    return found

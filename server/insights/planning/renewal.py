"""Keeps learned plans up to date. It loads torch once a course has them switched on, so it is for the worker alone."""

import logging
import time
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Exists, OuterRef, Q
from django_tasks import task

from irt import deep
from notions.advice.planning.plan import FRESH_FOR, LearnedPlan
from notions.advice.planning.ways import ways_of
from notions.course.release import Release
from notions.learner.records import Goal
from server.accounts.models import Role, User
from server.classes.enrolment import grade_of
from server.insights.planning.delivery import BODY
from server.insights.planning.models import PlanOrder, Policy
from server.insights.planning.policies import fail
from server.insights.renewal import renew_each_course, students_of
from server.releases.models import Release as ReleaseRow
from server.traces import log
from server.traces.learners import Replay, may_keep, opened, replayed
from server.traces.log import last_numbers
from server.traces.models import Record

if TYPE_CHECKING:
    from irt.deep.paths.policy import PathPolicy

_AT_ONCE = 64  # students, whose learners are all in memory
_RENEWED_AFTER = FRESH_FOR / 2  # so that a phone that syncs now and then always holds a fresh one

_log = logging.getLogger("django.jobs")


@task(queue_name="insights")
def renew_plans() -> bool:
    return deep.INSTALLED and renew_each_course("The learned plans", _renew)


def _renew(live: ReleaseRow, until: float) -> bool:
    policy = Policy.objects.filter(course=live.course, on=True, state=Policy.State.TRAINED).defer("weights").first()
    if not (policy and (waiting := _behind(policy, release := opened(live.course.slug, live.digest), time.time()))):
        return False
    if not (model := _loaded(policy.pk, policy.digest, release)):
        return False
    while waiting:
        _write_some(policy, model, release, waiting, until)
        if time.monotonic() > until:
            break
    return bool(waiting)


def _behind(policy: Policy, release: Release, now: float) -> list[int]:
    """The students whose records (which include goals), release or policy have changed since their plan was made."""
    students = User.objects.filter(role=Role.STUDENT) if policy.course.open else students_of(policy.course)
    current = PlanOrder.objects.filter(
        Q(body="") | Q(digest=policy.digest, basis=release.id, made__range=(now - _RENEWED_AFTER, now)),
        student=OuterRef("pk"),
        course=policy.course.slug,
        number=OuterRef("last"),
    )
    behind = students.annotate(last=last_numbers()).filter(~Exists(current), is_active=True, last__isnull=False)
    return list(behind.values_list("pk", flat=True))


def _write_some(policy: Policy, model: "PathPolicy", release: Release, waiting: list[int], until: float) -> None:
    """Writes the plans of one batch, of at least one student, and removes those students from `waiting`."""
    from server.fitting.evidence import load_evidence
    from server.insights.planning.ordering import by_chapter, learned_plans

    aiming: dict[int, tuple[Replay, Goal]] = {}
    while waiting and len(aiming) < _AT_ONCE:
        number = log.last_number(student := waiting.pop())
        has_aimed = Record.objects.log_of(student).filter(course=policy.course.slug, kind=Goal.kind).exists()
        if has_aimed and (goal := (replay := replayed(student, release, grade_of(student))).learner.goal):
            aiming[student] = replay, goal
        else:
            _store(policy, student, number, "", None)
        if time.monotonic() > until:
            break
    if not (students := sorted(aiming)):
        return
    evidence = load_evidence(policy.course.slug, release.outline, students)
    places = np.searchsorted(students, evidence.students)[evidence.answers.learner]
    histories = by_chapter(replace(evidence.answers, learner=places), release)
    aims = [(replay.learner, goal) for replay, goal in map(aiming.__getitem__, students)]
    for student, plan in zip(students, learned_plans(model, aims, histories, time.time()), strict=True):
        replay, _ = aiming[student]
        _store(policy, student, replay.number, release.id, plan)


def _store(policy: Policy, student: int, number: int, basis: str, plan: LearnedPlan | None) -> None:
    body = BODY.dump_json(plan).decode() if plan else ""
    fields = {"policy": policy, "digest": policy.digest, "basis": basis, "number": number, "body": body}
    with may_keep(student, number) as allowed:
        if allowed and Policy.objects.filter(pk=policy.pk, on=True).exists():
            defaults = fields | {"made": time.time()}
            PlanOrder.objects.update_or_create(student_id=student, course=policy.course.slug, defaults=defaults)


def _loaded(pk: int, digest: str, release: Release) -> "PathPolicy | None":
    """Read each time, so that no weights outlive an erasure in the worker's memory."""
    kept = Policy.objects.filter(pk=pk, digest=digest)
    if not (weights := kept.values_list("weights", flat=True).first()):
        return None
    needs = ways_of(release).needs
    try:
        from irt.deep.paths import policy as path_policy

        return path_policy.load(bytes(weights), needs)
    except Exception:  # the graph planner can always stand in
        _log.exception("The policy of %s could not be loaded, and is switched off.", release.manifest.course)
        fail(kept, "Its weights could not be loaded.")
        return None

"""Keeps learned plans up to date. It loads torch once a course has them switched on, so it is for the worker alone."""

import logging
import time
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Exists, OuterRef, Q

from irt import deep
from notions.advice.planning.plan import FRESH_FOR, LearnedPlan
from notions.advice.planning.ways import ways_of
from notions.course.release import Release
from notions.learner.records import Goal
from server.accounts.models import Role, User
from server.classes.enrolment import grade_of
from server.classes.models import SchoolClass
from server.infra.jobs.isolation import contained
from server.infra.locks import turn_if_free
from server.insights.planning.delivery import BODY
from server.insights.planning.models import PlanOrder, Policy
from server.insights.planning.policies import fail
from server.traces import log
from server.traces.learners import Replay, basis_of, live, may_keep, replayed
from server.traces.log import last_numbers
from server.traces.models import Record

if TYPE_CHECKING:
    from irt.deep.paths.policy import PathPolicy

_SECONDS = 5.0  # after which queued jobs get their turn
_AT_ONCE = 64  # students, whose learners are all in memory
_RENEWED_AFTER = FRESH_FOR / 2  # so that a phone that syncs now and then always holds a fresh one

_log = logging.getLogger("django.jobs")


def keep_planning() -> bool:
    """True if there is more to do."""
    policies = Policy.objects.filter(on=True, state=Policy.State.TRAINED).defer("weights").select_related("course")
    if not (deep.INSTALLED and policies):
        return False
    until, more = time.monotonic() + _SECONDS, False
    with turn_if_free("learned-plans") as ours:
        for policy in policies if ours else ():
            with contained(f"The learned plans of {policy.course.slug} could not be worked out."):
                more |= _refresh(policy, until)
    return more


def _refresh(policy: Policy, until: float) -> bool:
    if not ((release := live(policy.course)) and (waiting := _behind(policy, release, time.time()))):
        return False
    if not (model := _loaded(policy.pk, policy.digest, release)):
        return False
    while waiting:
        _write_some(policy, model, release, waiting, until)
        if time.monotonic() > until:
            break
    return bool(waiting)


def _behind(policy: Policy, release: Release, now: float) -> list[int]:
    """Those whose log, release or policy has changed since their plan was made. A goal is an entry of the log."""
    students = User.objects.filter(role=Role.STUDENT, is_active=True)
    if not policy.course.open:
        students = students.filter(pk__in=SchoolClass.objects.current().filter(courses=policy.course).values("members"))
    current = PlanOrder.objects.filter(
        Q(body="") | Q(digest=policy.digest, basis__contains=release.id, made__range=(now - _RENEWED_AFTER, now)),
        student=OuterRef("pk"),
        course=policy.course.slug,
        number=OuterRef("last"),
    )
    behind = students.annotate(last=last_numbers()).filter(~Exists(current), last__isnull=False)
    return list(behind.values_list("pk", flat=True))


def _write_some(policy: Policy, model: "PathPolicy", release: Release, waiting: list[int], until: float) -> None:
    """Takes at least one student off `waiting`."""
    from server.fitting.evidence import load_evidence
    from server.insights.planning.ordering import by_chapter, learned_plans

    aiming: dict[int, tuple[Replay, Goal]] = {}
    while waiting and len(aiming) < _AT_ONCE:
        number = log.last_number(student := waiting.pop())
        has_aimed = Record.objects.filter(student=student, course=policy.course.slug, kind=Goal.kind).exists()
        if has_aimed and (goal := (replay := replayed(student, release, grade_of(student))).learner.goal):
            aiming[student] = replay, goal
        else:
            _keep(policy, student, number, "", None)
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
        _keep(policy, student, replay.number, basis_of(release, replay.learner.grade), plan)


def _keep(policy: Policy, student: int, number: int, basis: str, plan: LearnedPlan | None) -> None:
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

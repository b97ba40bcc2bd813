"""Erasure, expiry and export of what other tools have sent."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import F, Q

from server.accounts import ledger
from server.accounts.models import User
from server.infra.short_transactions import delete_in_steps, short_transaction
from server.integrations.incoming import counting
from server.integrations.incoming.models import WAITING_DAYS, Actor, Source, Statement
from server.integrations.incoming.statements import account_mark


def marks_of(student: User) -> list[UUID]:
    """How tools name them: as an admin has matched them, and by their id in an LMS."""
    in_an_lms = (account_mark(*each) for each in student.identities.values_list("issuer", "subject"))
    return [*student.outside_actors.values_list("mark", flat=True), *in_an_lms]


def erase(student: User) -> None:
    """Also in sources where they were not yet matched. Call it in a transaction."""
    own = Actor.objects.filter(Q(student=student) | Q(student=None, mark__in=marks_of(student)))
    Actor.objects.filter(pk__in=list(own.select_for_update().values_list("pk", flat=True))).delete()


def expire(before: float, now: float) -> int:
    """Returns how many answers and actors went. The answers' records go too."""
    erased, unmatched = ledger.erased_students(), Actor.objects.filter(student=None)
    revived = [actor for actor in unmatched.only("mark") if actor.mark in erased]  # by a restore
    unclaimed = Q(actor__student=None, voids=None, received__lt=now - WAITING_DAYS * 86_400)
    due = Statement.objects.filter(unclaimed | Q(time__lt=before))
    count = due.exclude(actor=None).count() + len(revived)
    students = list(due.values_list("actor__student", flat=True).distinct())
    counting.ask(students)  # before, in case this is cut short, and after, in case the worker was quick
    delete_in_steps(due)
    counting.ask(students)
    for actor in revived:
        actor.delete()
    for source in Source.objects.all():
        with short_transaction():
            source.lock()
            source.actors.filter(student=None, statements=None).delete()
            source.activities.filter(course="", statements=None).delete()
    counting.count_all()
    return count


def known_as(student: User) -> list[Any]:
    return list(student.outside_actors.order_by("pk").values("name", "login", "home", tool=F("source__name")))


def statements_of(student: User) -> Iterator[dict[str, Any]]:
    """Whether or not they count."""
    own = Statement.objects.filter(actor__student=student)
    standing = set(own.standing().values_list("uid", flat=True))
    told = {"tool": F("source__name"), "address": F("activity__address"), "title": F("activity__title")}
    for row in own.order_by("time", "pk").values("uid", "time", "received", "correct", **told):
        yield {**row, "uid": str(row["uid"]), "voided": row["uid"] not in standing}

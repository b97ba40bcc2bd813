"""An expert's decision that answers to an old key be marked by a new one.

An order waits until the new key is published, and stays in force for answers that are still on phones.
"""

import json
from dataclasses import dataclass

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from notions.course.question import Question
from notions.errors import Refused, Stale
from notions.learner.regrades import can_regrade
from notions.plain import converter, fingerprint
from server.courses.models import Course
from server.courses.stored import draft_question, versions_of
from server.releases.live_parts import published_question
from server.releases.models import live_release
from server.traces.models import RegradeOrder

State = RegradeOrder.State

_FOLDER = "regrades.private"  # no course can have this name, so it is never served
_STANDING = (State.WAITING, State.IN_FORCE)
_KEPT = ("question", "old_item", "new_item", "by")


@dataclass(frozen=True)
class KeyHistory:
    draft: Question
    earlier: list[Question]  # the last wording under each other key, the latest first
    live: Question | None


def key_history(course: Course, question: str) -> KeyHistory | None:
    """None if the draft has no such question."""
    if not (draft := draft_question(course, question)):
        return None
    versions, live = versions_of(course, question)[::-1], live_release(course)
    earlier = {each.item: each for each in versions if each.item != draft.item}
    return KeyHistory(draft, list(earlier.values())[::-1], published_question(live, versions) if live else None)


@transaction.atomic
def order_regrade(course: Course, question: str, old_item: str, new_item: str, by: str) -> RegradeOrder:
    """`new_item` is the key that the expert was shown. Ordering the same again changes nothing."""
    Course.objects.select_for_update().get(pk=course.pk)  # so that no release comes in between
    if not (history := key_history(course, question)) or history.draft.item != new_item:
        raise Stale(f"“{question}” has changed since this page was drawn. Look at its key again.")
    if not any(old.item == old_item and can_regrade(old, history.draft) for old in history.earlier):
        raise Refused(f"Those answers cannot be regraded: “{question}” had other choices, or was of another kind.")
    orders = course.regrades.filter(old_item=old_item)
    if standing := orders.filter(state=State.IN_FORCE).first():
        return standing
    order, _ = orders.update_or_create(
        course=course,
        old_item=old_item,
        state=State.WAITING,
        defaults={"question": question, "new_item": new_item, "by": by},
    )
    _follow(order, history.live)
    return order


@transaction.atomic
def order_same_key(course: Course, question: str, item: str, by: str) -> None:
    """Has the answers to a key marked by today's rules, where the earlier ones differ."""
    Course.objects.select_for_update().get(pk=course.pk)
    if not course.versions.filter(question=question, item=item).exists():
        raise Stale(f"“{question}” has no such key. Look at its page again.")
    kept = {"question": question, "old_item": item, "new_item": item, "by": by}
    if _start_same_key(course, kept):
        _keep(course, f"{item} {State.SAME_KEY}", kept)


def _start_same_key(course: Course, kept: dict[str, str]) -> bool:
    first = kept | {"began": timezone.now()}
    return course.regrades.get_or_create(old_item=kept["old_item"], state=State.SAME_KEY, defaults=first)[1]


def _keep(course: Course, name: str, fields: dict[str, str]) -> None:
    default_storage.save(_file_of(course, name), ContentFile(json.dumps({"course": course.slug} | fields).encode()))


def cancel_regrade(course: Course, old_item: str) -> None:
    """Only one that is still waiting. One in force is undone by putting the key back and regrading again."""
    if not course.regrades.filter(old_item=old_item, state=State.WAITING).update(state=State.CANCELLED):
        raise Stale("That regrade is no longer waiting, so it cannot be cancelled.")
    default_storage.delete(_file_of(course, old_item))


def follow_release(course: Course) -> bool:
    """Starts and ends orders to suit the live keys. Returns whether any began."""
    orders = list(course.regrades.filter(state__in=_STANDING))
    if not orders or not (live := live_release(course)):
        return False
    versions = {order.question: list[Question]() for order in orders}
    for body in course.versions.filter(question__in=versions).values_list("body", flat=True):
        version = converter.loads(body, Question)
        versions[version.id].append(version)
    began = [
        _follow(_renewed(each, versions[each.question]), published_question(live, versions[each.question]))
        for each in orders
    ]
    return any(began)


def _renewed(order: RegradeOrder, versions: list[Question]) -> RegradeOrder:
    """An order that waits follows later edits of the key, such as a tolerance, while it can still be carried out."""
    if (
        order.state == State.WAITING
        and (draft := draft_question(order.course, order.question))
        and _can_run(order, draft, versions)
    ):
        order.new_item = draft.item
        order.save(update_fields=["new_item"])
    return order


def _can_run(order: RegradeOrder, draft: Question, versions: list[Question]) -> bool:
    return draft.item != order.old_item and any(
        old.item == order.old_item and can_regrade(old, draft) for old in versions
    )


def stuck_orders(course: Course) -> list[RegradeOrder]:
    """Those that wait for a key that will not come: it was put back, its choices changed, or it was retired."""
    return [
        order
        for order in course.regrades.filter(state=State.WAITING)
        if not (
            (draft := draft_question(course, order.question))
            and _can_run(order, draft, versions_of(course, order.question))
        )
    ]


def recover_orders() -> list[Course]:
    """After a restore, brings back the orders that the backup lacks. Returns the courses in which one began."""
    begun = set()
    for name in default_storage.listdir(_FOLDER)[1] if default_storage.exists(_FOLDER) else []:
        with default_storage.open(f"{_FOLDER}/{name}") as file:
            try:
                kept = json.load(file)
            except ValueError:  # half written when it was copied
                continue
        course = Course.objects.filter(slug=kept.pop("course")).first()
        if course and kept["old_item"] == kept["new_item"]:
            begun |= {course} if _start_same_key(course, kept) else set()
        elif course and not course.regrades.filter(
            old_item=kept["old_item"], state__in=(State.WAITING, State.IN_FORCE)
        ):
            course.regrades.create(**kept)
    return [course for course in Course.objects.all() if follow_release(course) or course in begun]


def _follow(order: RegradeOrder, live: Question | None) -> bool:
    """An order ends when its old key is live again, so orders in force never go round in a circle."""
    name = _file_of(order.course, order.old_item)
    if live and order.state == State.IN_FORCE and live.item == order.old_item:
        order.state = State.ENDED
        order.save()
        default_storage.delete(name)
    elif live and order.state == State.WAITING and live.item == order.new_item:
        order.state, order.version, order.began = State.IN_FORCE, live.version, timezone.now()
        order.save()
        _keep(order.course, order.old_item, {field: getattr(order, field) for field in _KEPT})
        return True
    return False


def _file_of(course: Course, old_item: str) -> str:
    return f"{_FOLDER}/{fingerprint([course.slug, old_item])}.json"

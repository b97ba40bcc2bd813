"""Counts the students who have used up each chapter.

The log has no index by course and a sync keeps no tally, since either would slow every sync. So answers are counted
afterwards, student by student, in steps that a page can afford. Only the totals are kept.
"""

import math
import time
from collections import Counter
from functools import lru_cache

from django.db.models import Max

from notions.course.outline import Listing
from notions.course.release import Release
from notions.plain import to_json
from server.accounts.models import Role, User
from server.courses.models import Course
from server.courses.parts import Parts
from server.releases.live_parts import plain_part
from server.releases.models import Usage, live_release
from server.releases.used_up import Count, read_count
from server.traces.models import Record

_ANSWERS_PER_SECOND_OF_REST = 1000  # a count of a million answers stands for a quarter of an hour
_ABANDONED_AFTER = 3600  # seconds


def count(course: Course, now: float, seconds: float = math.inf) -> bool:
    """Brings the count up to date, working for about that long. False if there is more to do."""
    until = time.monotonic() + seconds
    if not (live := live_release(course)):
        return True
    usage, _ = Usage.objects.get_or_create(course=course)
    tally = read_count(usage.running)
    if not (tally and tally.release == live.digest and now - tally.time < _ABANDONED_AFTER):
        tally = _fresh_count(read_count(usage.finished), live.digest, now)
    if not tally:
        return True
    whole = _count_students(course.slug, tally, until)
    saved = {"running": "", "finished": to_json(tally)} if whole else {"running": to_json(tally)}
    # If someone else took this step meanwhile, theirs stands.
    Usage.objects.filter(pk=usage.pk, running=usage.running).update(**saved)
    return whole


def nightly() -> None:
    for course in Course.objects.all():
        count(course, time.time())


def _fresh_count(last: Count | None, release: str, now: float) -> Count | None:
    """A new, empty count, or None if the last one is recent enough."""
    record = Record.objects.aggregate(last=Max("pk"))["last"] or 0
    if last and (last.release, last.last_record) == (release, record):
        return None
    if last and 0 <= now - last.time < last.answers // _ANSWERS_PER_SECOND_OF_REST:
        return None
    return Count(release, record, now)


def _count_students(course: str, tally: Count, until: float) -> bool:
    chapter_of, sizes = _practice_questions(course, tally.release)
    students = User.objects.filter(role=Role.STUDENT, pk__gt=tally.student).order_by("pk").values_list("pk", flat=True)
    for student in (waiting := list(students)):
        answers = Record.objects.log_of(student).filter(course=course).values_list("graded_by__item")
        met = Counter(chapter_of[item] for (item,) in set(answers) if item in chapter_of)
        used_up = [chapter for chapter, seen in met.items() if seen == sizes[chapter]]
        tally.began.update(met.keys())
        tally.used_up.update(used_up)
        tally.questions.update((chapter, sizes[chapter]) for chapter in used_up)
        tally.student, tally.answers = student, tally.answers + len(answers)
        if time.monotonic() >= until:
            return student == waiting[-1]
    return True


@lru_cache(maxsize=1)
def _practice_questions(course: str, digest: str) -> tuple[dict[str, str], Counter[str]]:
    """Each practice question's chapter, and how many each chapter has."""
    release = Release(digest, Parts(course).read)
    listings = (Listing(*plain) for plain in plain_part(release, release.contents.outline)["listings"])
    chapter_of = {listing.item: listing.chapter for listing in listings if not listing.reserved}
    return chapter_of, Counter(chapter_of.values())

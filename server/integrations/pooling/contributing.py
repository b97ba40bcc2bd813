"""Making a school's totals, once an admin has opted in.

On a fixed rhythm, the students who have newly answered enough are counted, with noise. Once those noisy counts add up
to enough, their totals are made. So nothing but noisy numbers decides whether and when anything leaves.
"""

import time
from collections.abc import Iterator

from irt.fitting.answers import Answers
from irt.fitting.calibration.pooling.noise import noise_for
from irt.fitting.calibration.pooling.totals import with_enough
from irt.tracer import DAY
from server.accounts.models import User
from server.courses.models import Course
from server.fitting.evidence import MOST_OF_A_SIDE, MOST_OF_A_STUDENT, load_evidence
from server.infra.locks import lock
from server.integrations.lms.models import Identity
from server.integrations.pooling import budget, pool
from server.integrations.pooling.budget import Budget, Count, mark_of
from server.integrations.pooling.cells import Cells
from server.integrations.pooling.models import Contribution
from server.integrations.pooling.terms import DAYS_BETWEEN_COUNTS, DELTA, EPSILON, FEWEST_STUDENTS

_AT_ONCE = MOST_OF_A_SIDE // MOST_OF_A_STUDENT  # students; of more, one's answers could crowd out another's


def opt_in(course: Course, on: bool = True) -> None:
    Contribution.objects.update_or_create(course=course, defaults={"on": on})


def marks(spent: Budget) -> dict[int, str]:
    """By each student's key. Left out is anyone who holds the answers of an account that was counted before a merge.

    So are those known only from a file, where one child can have another account for each course.
    """
    merged = Identity.objects.exclude(former_id=None).values_list("user", "former_id")
    barred = {student for student, former in merged if former and mark_of(former) in spent.counted}
    return {
        pk: mark_of(id) for pk, id in User.objects.real_students().values_list("pk", "public_id") if pk not in barred
    }


def prepare(course: Course, fewest: float = FEWEST_STUDENTS) -> bool:
    """Returns whether new totals were made."""
    if not pool.is_contributed(course) or not (cells := pool.cells_of(course)):
        return False
    with lock("budget"):
        _count_if_due(course, cells, Budget())
        made = _total_if_enough(course, cells, Budget(), fewest)
    if made:
        pool.renew(course)
    return made


def _count_if_due(course: Course, cells: Cells, spent: Budget) -> None:
    now, times = time.time(), [each.time for each in spent.counts.values() if each.course == course.slug]
    if any(abs(now - each) < DAYS_BETWEEN_COUNTS * DAY for each in times):
        return
    fresh = {pk: mark for pk, mark in marks(spent).items() if mark not in spent.counted}
    ready = sorted(fresh[pk] for keys, _ in _read(course, cells, list(fresh)) for pk in keys)
    budget.note_count(Count(course.slug, now, tuple(ready), noise_for(EPSILON, DELTA).count(len(ready))))


def _total_if_enough(course: Course, cells: Cells, spent: Budget, fewest: float) -> bool:
    waiting = spent.waiting(course.slug)
    if not waiting or (about := sum(each.about for each in waiting.values())) < fewest:
        return False
    wanted = {mark for each in waiting.values() for mark in each.students}
    # Ledgers that a restore has merged can both have counted a student.
    wanted -= {mark for digest, each in spent.counts.items() if digest not in waiting for mark in each.students}
    keys = [pk for pk, mark in marks(spent).items() if mark in wanted]
    first, *others = (cells.totals(firsts) for _, firsts in _read(course, cells, keys))
    blurred = sum(others, first).blurred(noise_for(EPSILON, DELTA))
    budget.note_spending(course.slug, time.time(), tuple(waiting), cells.message(blurred, about))
    return True


def _read(course: Course, cells: Cells, keys: list[int]) -> Iterator[tuple[set[int], Answers]]:
    """Those who have answered enough, and their first answers, in at least one batch."""
    for start in range(0, len(keys) or 1, _AT_ONCE):
        evidence = load_evidence(course.slug, cells.outline, only=keys[start : start + _AT_ONCE])
        firsts = with_enough(evidence.answers)
        yield set(evidence.students[firsts.learner].tolist()), firsts

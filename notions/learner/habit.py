"""A student's weekly goal, and their streak. A week runs from Monday to Sunday, in the student's own time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from notions.learner.records import Answer, Record, SittingEnd, WeeklyGoal, replay_order

GOALS = 1, 3, 5, 7, 10  # quizzes a week
# Weeks in a row. Between the two, a streak allows a break as long as itself, so a regular's outlasts the summer.
ALWAYS_FORGIVEN, MOST_FORGIVEN = 2, 13
_WEEK = timedelta(weeks=1)


@dataclass(frozen=True)
class Habit:
    goal: int = 0  # this week's; nought for none
    done: int = 0  # quizzes this week
    reached: tuple[bool, ...] = ()  # each week since the first goal, and this one last
    streak: int = 0  # weeks reached since the last break that was too long
    best: int = 0


def habit_of(
    goals: Iterable[WeeklyGoal],
    ends_since: Callable[[float], Iterable[SittingEnd]],
    records_of: Callable[[list[str]], Iterable[Record]],
    now: float,
    zone: tzinfo | None,
) -> Habit:
    """A week is judged by the goal that stood at its end. Without a zone, weeks go by the device's."""

    def monday_of(moment: float) -> date:
        day = datetime.fromtimestamp(moment, zone).date()
        return day - timedelta(days=day.weekday())

    picked = {monday_of(min(goal.time, now)): goal.quizzes for goal in sorted(goals, key=replay_order)}
    if not picked:
        return Habit()
    first, this, goal = min(picked), monday_of(now), 0
    aims = {}
    for monday in (first + number * _WEEK for number in range((this - first) // _WEEK + 1)):
        aims[monday] = goal = picked.get(monday, goal)
    ends = defaultdict[date, list[SittingEnd]](list)
    for end in {end.sitting: end for end in ends_since(datetime.combine(first, time(), zone).timestamp())}.values():
        ends[monday_of(end.time)].append(end)

    # A right answer is no skip, so most quizzes count by their score alone, and few answers need be read.
    done = Counter({monday: sum(_is_enough(end.right, end) for end in own) for monday, own in ends.items()})
    undecided = [monday for monday, aim in aims.items() if monday == this or done[monday] < aim <= len(ends[monday])]
    doubtful = [end for monday in undecided for end in ends[monday] if not _is_enough(end.right, end)]
    records = records_of([end.sitting for end in doubtful]) if doubtful else ()
    tried = Counter(each.sitting for each in records if isinstance(each, Answer) and not each.skipped)
    done.update(monday_of(end.time) for end in doubtful if _is_enough(tried[end.sitting], end))

    reached = tuple(0 < aim <= done[monday] for monday, aim in aims.items())
    return Habit(goal, done[this], reached, *streaks(reached))


def _is_enough(tried: int, end: SittingEnd) -> bool:
    """A quiz counts if at least half of its questions were tried, rightly or wrongly."""
    return 0 < end.asked <= 2 * tried


def streaks(reached: Sequence[bool]) -> tuple[int, int]:
    """The present streak and the best. The last week is still running, so it has not been missed."""
    streak = best = away = 0
    for is_reached in reached:
        if away > min(max(streak, ALWAYS_FORGIVEN), MOST_FORGIVEN):
            streak = 0
        streak, away = (streak + 1, 0) if is_reached else (streak, away + 1)
        best = max(best, streak)
    return streak, best

"""The rule for moving on, and what it leaves between a student and their goal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from notions.advice.planning.ways import ways_of
from notions.learner.mastery import MASTERED_QUESTIONS, Standing, chapter_mastery
from notions.learner.state import Learner, Score

STUCK_AFTER = 3  # quizzes in a row on one chapter
_SLIPS = 2  # wrong answers that it takes to put a chapter in doubt


def moves_on(learner: Learner, chapter: str, now: float) -> bool:
    """The rule for moving on: the chapter is mastered, or its last quiz was passed and nothing since says otherwise."""
    return chapter in passed(learner, [chapter], now)


def passed(learner: Learner, chapters: Iterable[str], now: float) -> set[str]:
    """The chapters, of those given, that the student may move on from."""
    chapters = [chapter for chapter in chapters if chapter in learner.release.outline.pools]
    by_quiz = {chapter for chapter in chapters if _passed_its_quiz(learner, chapter)}
    others = [c for c in chapters if c not in by_quiz and len(_verdicts(learner, c)) >= MASTERED_QUESTIONS]
    levels = chapter_mastery(learner, others, now)
    return by_quiz | {chapter for chapter in others if levels[chapter].standing is Standing.MASTERED}


def is_pass(score: Score) -> bool:
    """A pass is at least four right in five."""
    return 5 * score.right >= 4 * score.asked


@dataclass(frozen=True)
class Survey:
    """Where a student stands on the path to a goal. Each field is a set of chapters, as a bit mask of `Ways`."""

    way: int  # the goal's chapters and all under them
    passed: int
    unmet: int  # tried, and not passed
    doubted: int  # taken as known, until a chapter that builds on them went badly again and again
    left: int  # still between the student and the goal


def survey(learner: Learner, targets: Sequence[str], now: float) -> Survey:
    """A passed chapter vouches for those under it, unless their own answers say otherwise."""
    ways, listings = ways_of(learner.release), learner.release.outline.listings
    way = ways.with_all_under(targets)
    tried = {listings[place].chapter for place in learner.tries} | learner.past.scores.keys()
    tried &= learner.release.outline.pools.keys()
    on_the_way = {chapter for chapter in tried if ways.bit[chapter] & way}
    done = passed(learner, on_the_way, now)
    unmet = ways.set_of(c for c in on_the_way - done if c in learner.past.scores or _went_badly(_verdicts(learner, c)))
    beside = [c for c in tried - on_the_way if ways.under[c] & way and _passed_its_quiz(learner, c)]
    settled = ways.with_all_under([*done, *beside]) & ~unmet
    ahead = [target for target in targets if target not in done]
    left, doubted, walked = ways.set_of(ahead), 0, set(ahead)
    for chapter in reversed(ways.listed(way)):
        if chapter in walked:
            walked.update(need for need in ways.needs[chapter] if need not in done)
            if needs := ways.set_of(ways.needs[chapter]) & ~settled:
                left |= needs
            elif ways.bit[chapter] & unmet:
                doubted |= ways.set_of(_unproven(learner, chapter, now))
    return Survey(way, ways.set_of(done), unmet, doubted, left | doubted)


def misses(learner: Learner, chapter: str) -> list[Score]:
    """The chapter's failed quizzes since it was last passed, or since one of its prerequisites was learned."""
    scores, needs = learner.past.scores, ways_of(learner.release).needs[chapter]
    own = scores.get(chapter, ())
    learned = (b.time for need in needs for a, b in pairwise(scores.get(need, ())) if is_pass(b) and not is_pass(a))
    since = max([-1.0, *learned, *(score.time for score in own if is_pass(score))])
    return [score for score in own if score.time > since]


def _unproven(learner: Learner, chapter: str, now: float) -> list[str]:
    """The prerequisites to doubt when a chapter keeps going badly: untested ones, or else those passed once."""
    scores = learner.past.scores
    if len(scores.get(chapter, ())) < STUCK_AFTER or len(missed := misses(learner, chapter)) < STUCK_AFTER:
        return []
    levels = chapter_mastery(learner, ways_of(learner.release).needs[chapter], now)
    needs = [need for need, held in levels.items() if held.standing is not Standing.MASTERED]
    if vouched := [need for need in needs if need not in scores]:
        return vouched
    since = missed[-STUCK_AFTER].time
    return [need for need in needs if scores[need][-1].time < since and sum(map(is_pass, scores[need][-2:])) == 1]


def _passed_its_quiz(learner: Learner, chapter: str) -> bool:
    scores = learner.past.scores.get(chapter)
    if not scores or not is_pass(scores[-1]):
        return False
    return not _went_badly(_verdicts(learner, chapter, since=scores[-1].time))


def _verdicts(learner: Learner, chapter: str, since: float = -1.0) -> list[bool]:
    """Right or wrong, for the last try at each of the chapter's questions, in any kind of sitting."""
    tries = map(learner.tries.get, learner.release.outline.pools[chapter].tolist())
    return [last.correct for last in tries if last and last.time > since]


def _went_badly(verdicts: list[bool]) -> bool:
    wrong = verdicts.count(False)
    return wrong >= _SLIPS and 2 * wrong >= len(verdicts)

"""How often the main action is one that a teacher would not give. benchmarks/advice.py says how each is counted."""

import random
from collections import Counter
from collections.abc import Iterator

from advice_race import GRADES, sample_release
from report import Figure, Options, at_most

from irt.strategy import Strategy
from irt.tracer import DAY
from notions.advice.reasons import verdict_on_quiz
from notions.advice.result import result_of
from notions.advice.suggestions import Advice, Why
from notions.authoring.journeys import Journey
from notions.course.content import Chapter
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting

QUIZZES = 15
_FAULTS = {
    Strategy.DEEPENING: ("mastered", "later", "two grades up", "praised too soon"),
    Strategy.CONTINUATION: ("mastered", "later", "not offered"),
    Strategy.REVISION: ("mastered", "later", "no prerequisite"),
}
_BY_DESIGN = {Why.FOUNDATION: "a foundation of a prerequisite", Why.CHANGE: "a change after three goes"}


def faults(advice: Advice, chapter: Chapter, words: str) -> Iterator[str]:
    standings, main = advice.standings, advice.suggestions[0]
    if main.is_a_chapter:
        yield standings[main.chapter].standing
    if main.chapter.grade >= max(standings.grade, chapter.grade) + 2:
        yield "two grades up"
    if standings[chapter].mastery.is_mastered:
        return
    if "You know this well" in words:
        yield "praised too soon"
    if all(each.chapter != chapter for each in advice.suggestions):
        yield "not offered"
    if main.chapter != chapter and set(main.chapter.expected).isdisjoint(chapter.prerequisites):
        yield _BY_DESIGN.get(main.why, "no prerequisite")


def _quizzes(journey: Journey) -> Iterator[tuple[Strategy, list[str]]]:
    rng, taken = random.Random(journey.name), 0
    chance = rng.uniform(0.15, 0.95)

    def is_right(_sitting: Sitting) -> bool:
        return rng.random() < chance

    while taken < QUIZZES and (brief := journey.press_on()):
        sitting = journey.sit(brief, is_right, pause=0)
        if (chapter := sitting.chapter) and (strategy := (result := result_of(sitting)).strategy):
            advice, taken = journey.advice, taken + 1
            _headline, words = verdict_on_quiz(chapter, strategy, result.right, result.asked, advice)
            yield strategy, list(faults(advice, chapter, words))
        journey.now += DAY


def figures(options: Options) -> Iterator[Figure]:
    release, found = sample_release(), Counter[tuple[Strategy, str]]()
    for number in range(20 if options.quick else 80):
        learner = Learner.new(release, GRADES[number % len(GRADES)])
        for strategy, seen in _quizzes(Journey(learner, f"{'quick' if options.quick else 'full'}/{number}")):
            found.update((strategy, each) for each in ("quizzes", *seen))
    for strategy, names in _FAULTS.items():
        yield Figure(f"simulated, after {strategy}: quizzes", quizzes := found[strategy, "quizzes"])
        for name in names:
            yield at_most(f"simulated, after {strategy}: {name}, %", 100 * found[strategy, name] / quizzes, 0)
    for name in _BY_DESIGN.values():
        share = found[Strategy.REVISION, name] / found[Strategy.REVISION, "quizzes"]
        yield Figure(f"simulated, after revision: {name}, %", 100 * share)

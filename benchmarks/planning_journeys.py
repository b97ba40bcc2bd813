"""One simulated learner's way to a goal, through real sittings, under each method of choosing the next quiz."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from planning_learners import CHOICES, Curriculum, Mind

from irt.tracer import DAY
from notions.advice.advising import advise
from notions.advice.planning.plan import LearnedPlan, chapter_goal
from notions.advice.planning.planner import plan
from notions.advice.result import closing_records
from notions.advice.suggestions import Suggestion
from notions.learner.brief import Brief, Purpose
from notions.learner.mastery import chapter_mastery
from notions.learner.records import Answer, Goal
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting

CAP = 150
QUIZZES_A_DAY = 4
KNOWN_SHARE = 0.25, 0.75
_START = 21_000 * DAY
_BETWEEN_QUIZZES = 2 * 3600.0
_SECONDS_AN_ANSWER = 40.0


@dataclass(frozen=True)
class Case:
    """What learners know at the start, and the chances that the engine has seen a quiz on a chapter."""

    name: str
    share: tuple[float, float] = KNOWN_SHARE
    coherent: bool = True
    seen_if_known: float = 0.5
    seen_if_unknown: float = 0.2


@dataclass(frozen=True, eq=False)
class Start:
    name: str
    curriculum: Curriculum
    goal: str
    known: frozenset[str]
    learner: Learner
    answers: tuple[Answer, ...]

    @classmethod
    def draw(cls, name: str, curriculum: Curriculum, goal: str, case: Case) -> "Start":
        rng, way, grade = random.Random(name), curriculum.ways[goal], curriculum.chapters[goal].grade
        share = rng.uniform(*case.share)
        others = [id for id in curriculum.order if curriculum.chapters[id].grade <= grade and id not in (*way, goal)]
        known = curriculum.known_part(way, share, rng, coherent=case.coherent)
        missing = curriculum.chapters.keys() - {*known, *others} if case.coherent else set()
        open_to_them = [id for id in others if missing.isdisjoint(curriculum.ways[id])]
        share_of_those = min(1.0, share * len(others) / max(len(open_to_them), 1))
        known |= curriculum.known_part(open_to_them, share_of_those, rng, coherent=case.coherent)
        chances = {id: case.seen_if_known if id in known else case.seen_if_unknown for id in (*way, *others)}
        seen = [id for id in curriculum.order if rng.random() < chances.get(id, 0)]
        mind, learner = Mind(f"{name}/before", curriculum.gates, known), Learner.new(curriculum.release, grade)
        answers: list[Answer] = []
        for number, id in enumerate(seen, -len(seen)):
            sitting = _sit(f"{name}/{number}", learner, Brief.of_chapter(id), time_of(number), mind, teaches=False)
            learner = sitting.learner.after(closing_records(sitting))
            answers += sitting.answers
        return cls(name, curriculum, goal, frozenset(known), learner, tuple(answers))


class Journey:
    """All that a method may look at. What the learner truly knows is not here."""

    def __init__(self, start: Start) -> None:
        self.name, self.curriculum, self.goal, self.learner = start.name, start.curriculum, start.goal, start.learner
        self.answers = list(start.answers)
        self.quizzes = 0
        self.learned_steps = 0

    @property
    def now(self) -> float:
        return time_of(self.quizzes)

    def passes(self, chapter: str) -> bool:
        return chapter_mastery(self.learner, [chapter], self.now)[chapter].is_mastered


Method = Callable[[Journey], Iterator[Brief | None]]  # None, or an end, when it has nothing to offer


class Outcome(NamedTuple):
    quizzes: int
    reached: bool
    told_too_soon: bool  # at some point the rule passed a goal that was not known
    reviews: int
    learned_steps: int  # taken from the server's order


def travel(start: Start, method: Method) -> Outcome:
    journey, mind = Journey(start), Mind(start.name, start.curriculum.gates, start.known)
    briefs, told_too_soon, reviews = method(journey), False, 0
    while journey.quizzes < CAP:
        brief = next(briefs, None) or Brief.of_chapter(start.goal)
        sitting = _sit(f"{start.name}/{journey.quizzes}", journey.learner, brief, journey.now, mind, teaches=True)
        journey.learner = sitting.learner.after(closing_records(sitting))
        journey.answers += sitting.answers
        journey.quizzes += 1
        reviews += brief.purpose is Purpose.REVIEW
        if journey.passes(start.goal):
            if start.goal in mind.known:
                return Outcome(journey.quizzes, True, told_too_soon, reviews, journey.learned_steps)
            told_too_soon = True
        if journey.quizzes % QUIZZES_A_DAY == 0:
            mind.sleep()
    return Outcome(CAP, False, told_too_soon, reviews, journey.learned_steps)


def time_of(quiz: int) -> float:
    day, turn = divmod(quiz, QUIZZES_A_DAY)
    return _START + day * DAY + turn * _BETWEEN_QUIZZES


def _sit(id: str, learner: Learner, brief: Brief, now: float, mind: Mind, *, teaches: bool) -> Sitting:
    sitting = Sitting.start(id, learner, brief, now)
    while not sitting.finished:
        question = sitting.release.question(sitting.next_pick().place)
        response = (CHOICES[0 if mind.answers(question) else 1].id,)
        answer_id, time = f"{id}/{len(sitting.answers)}", sitting.last_time + _SECONDS_AN_ANSWER
        sitting = sitting.after(sitting.answer(question, response, answer_id, time, _SECONDS_AN_ANSWER))
        if teaches:
            mind.practise(question.chapter, int(now // DAY))
    return sitting


def course_order(journey: Journey, *, goes_back: bool) -> Iterator[Brief | None]:
    order = journey.curriculum.order
    return _in_order(journey, order[: order.index(journey.goal)], goes_back)


def prerequisites_in_order(journey: Journey, *, goes_back: bool) -> Iterator[Brief | None]:
    return _in_order(journey, journey.curriculum.ways[journey.goal], goes_back)


def _in_order(journey: Journey, chapters: Sequence[str], goes_back: bool) -> Iterator[Brief | None]:
    while goes_back:
        yield next((Brief.of_chapter(chapter) for chapter in chapters if not journey.passes(chapter)), None)
    for chapter in chapters:
        while not journey.passes(chapter):
            yield Brief.of_chapter(chapter)


def top_recommendation(journey: Journey) -> Iterator[Brief | None]:
    while True:
        advice = advise(journey.learner, journey.now)
        is_unfinished = journey.quizzes and advice.source and not journey.passes(advice.source.id)
        yield _quiz_of(advice.suggestions) if is_unfinished else None


def _quiz_of(steps: Sequence[Suggestion]) -> Brief | None:
    return (steps[0].brief or Brief.of_chapter(steps[0].chapter.id)) if steps else None


def goal_alone(journey: Journey) -> Iterator[Brief | None]:
    return iter(())


def told_the_start(known: Mapping[str, frozenset[str]], journey: Journey) -> Iterator[Brief | None]:
    """No method could do this: it is told what each learner, by name, truly knew at the start, and skips it."""
    way = journey.curriculum.ways[journey.goal]
    return _in_order(journey, [chapter for chapter in way if chapter not in known[journey.name]], goes_back=True)


def planned(
    journey: Journey, from_server: Callable[[Journey, Goal], LearnedPlan] | None = None
) -> Iterator[Brief | None]:
    """A learned plan comes each night. The course has no lessons, so every step is a quiz."""
    goal, learned = chapter_goal("goal", journey.learner.release.manifest.course, journey.now, journey.goal), None
    while True:
        if from_server and journey.quizzes % QUIZZES_A_DAY == 0:
            learned = from_server(journey, goal)
        made = plan(journey.learner, goal, journey.now, learned)
        journey.learned_steps += made.learned
        yield _quiz_of(made.steps)

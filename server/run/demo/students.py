"""Simulated students, who take real quizzes through the real engine.

They follow rules of their own, which the models are not told: each has strong and weak areas and notions, learns
from practice, and meets questions whose true difficulty strays from the author's label.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator

from notions.advice.result import closing_records
from notions.authoring.responses import respond
from notions.course.outline import Outline
from notions.learner.assignment import Assignment
from notions.learner.brief import Brief
from notions.learner.records import Followed, Record, Suggested
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting

_GAIN_PER_GRADE = 0.5
_LABELS = {"easy": -1.4, "medium": -0.4, "hard": 0.6}
_SPREADS = {"student": 0.8, "area": 0.7, "notion": 0.5, "question": 0.7}
_MOST_LEARNED = 0.8
_FOLLOWS_A_SUGGESTION = 0.3  # the adviser keeps to a few chapters, and a refit needs answers on them all


class SimulatedStudent:
    def __init__(self, name: str, grade: int, outline: Outline) -> None:
        self.grade = grade
        self._name = name
        self._outline = outline
        self._areas = {notion.id: notion.area for notion in outline.notions}
        self._practice: Counter[str] = Counter()
        self._taught: dict[str, float] = {}
        self._rng = random.Random(name)

    def study(self, learner: Learner, times: list[float]) -> Iterator[Record]:
        """Takes a quiz at each of `times`, often one that the last result suggested."""
        chapters = [self._outline.graph.chapters[chapter] for chapter in self._outline.pools]
        appeal = [0.2 ** abs(chapter.grade - self.grade) for chapter in chapters]
        offered, last = list[str](), ""
        for time in times:
            if not (follows := bool(offered) and self._rng.random() <= _FOLLOWS_A_SUGGESTION):
                offered = [self._rng.choices(chapters, appeal)[0].id]
            id, chapter = self._new_id(), self._rng.choice(offered)
            if follows:
                course, rank = learner.release.manifest.course, offered.index(chapter) + 1
                yield Followed(id=id, course=course, time=time, sitting=last, chapter=chapter, rank=rank)
            sitting, last = self._sit(Sitting.start(id, learner, Brief.of_chapter(chapter), time)), id
            closing = closing_records(sitting)
            yield from sitting.answers
            yield from closing
            learner = sitting.learner.after(closing)
            offered = [id for each in closing if isinstance(each, Suggested) for id in each.chapters]

    def take(self, assignment: Assignment, learner: Learner, time: float) -> list[Record]:
        """Sits a test, or one quiz on each assigned chapter, starting at `time`."""
        playable = [chapter for chapter in assignment.chapters if chapter in learner.release.outline.pools]
        records: list[Record] = []
        for brief in [assignment.brief()] if assignment.is_test else map(Brief.of_chapter, playable):
            sitting = self._sit(Sitting.start(self._new_id(), learner, brief, time))
            closing = closing_records(sitting)
            records += [*sitting.answers, *closing]
            learner, time = sitting.learner.after(closing), sitting.last_time + 1
        return records

    def learn(self, notion: str, gain: float) -> None:
        """From a lesson in class, which leaves no record. A school year is worth 0.5."""
        self._taught[notion] = self._taught.get(notion, 0) + gain

    def _sit(self, sitting: Sitting) -> Sitting:
        while not sitting.finished:
            place = sitting.next_pick().place
            question, seconds = sitting.question, self._rng.uniform(10, 60)
            if (sitting := sitting.at(sitting.last_time + seconds)).finished:
                break
            response = respond(question, self._rng.random() < self._chance(place), self._rng)
            answer = sitting.answer(question, response, self._new_id(), sitting.last_time + seconds, seconds)
            sitting = sitting.after(answer)
            self._practice.update(self._outline.listings[place].notions)
        return sitting

    def _chance(self, place: int) -> float:
        listing = self._outline.listings[place]
        skills = [self._skill(notion) for notion in listing.notions or ("",)]
        difficulty = _LABELS[listing.difficulty] + _trait("question", listing.item)
        lead = sum(skills) / len(skills) + _GAIN_PER_GRADE * (self.grade - self._outline.item_grades[place])
        return listing.guessing_floor + (1 - listing.guessing_floor) / (1 + math.exp(1.3 * (difficulty - lead)))

    def _skill(self, notion: str) -> float:
        gift = _trait("student", self._name) + _trait("area", self._name, self._areas.get(notion, ""))
        learned = _MOST_LEARNED * (1 - 0.9 ** self._practice[notion])
        return gift + _trait("notion", self._name, notion) + learned + self._taught.get(notion, 0)

    def _new_id(self) -> str:
        return self._rng.randbytes(16).hex()


def _trait(kind: str, *names: str) -> float:
    """A hidden normal value that is the same every time it is asked for."""
    return random.Random("/".join((kind, *names))).gauss(0, _SPREADS[kind])

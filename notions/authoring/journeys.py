"""A made-up student who only ever presses the main button."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from irt.tracer import DAY
from notions.advice.advising import advise, needs_a_level_check
from notions.advice.result import closing_records
from notions.advice.suggestions import Advice
from notions.authoring.responses import respond
from notions.course.content import QUIZ_LENGTH
from notions.learner.brief import PLACEMENT, Brief
from notions.learner.records import LessonRead
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting

_SECONDS = 40.0  # an answer, or a lesson


@dataclass
class Journey:
    learner: Learner
    name: str = ""  # seeds its quizzes
    now: float = 21_000 * DAY
    sittings: int = 0

    @property
    def advice(self) -> Advice:
        return advise(self.learner, self.now)

    def press_on(self) -> Brief | None:
        """Reads any lesson that the main action leads to, and gives the quiz that it ends in."""
        if needs_a_level_check(self.learner):
            return PLACEMENT
        while (main := self.advice.main) and main.lesson is not None:
            course, chapter = self.learner.release.manifest.course, main.chapter.id
            read = LessonRead(id=f"{self.now}", course=course, time=self.now, chapter=chapter, lesson=main.lesson)
            self.learner, self.now = self.learner.after([read]), self.now + _SECONDS
        return (main.brief or Brief.of_chapter(main.chapter.id)) if main else None

    def sit(self, brief: Brief, is_right: Callable[[Sitting], bool], pause: float = DAY) -> Sitting:
        """`is_right` is asked at each question. The next sitting comes `pause` after this one."""
        id = f"{self.name}/{self.sittings}"
        sitting, rng = Sitting.start(id, self.learner, brief, self.now), random.Random(id)
        while not sitting.finished:
            question, time = sitting.question, sitting.last_time + _SECONDS
            response = respond(question, is_right(sitting), rng)
            sitting = sitting.after(sitting.answer(question, response, f"{id}/{len(sitting.answers)}", time, _SECONDS))
        self.learner = sitting.learner.after(closing_records(sitting))
        self.now, self.sittings = sitting.last_time + pause, self.sittings + 1
        return sitting


def scoring(score: int) -> Callable[[Sitting], bool]:
    """That many right in every five, in an order that the sitting seeds."""

    def is_right(sitting: Sitting) -> bool:
        right = min(score, sitting.length) if sitting.length < QUIZ_LENGTH else score * sitting.length // QUIZ_LENGTH
        return len(sitting.answers) in random.Random(sitting.id).sample(range(sitting.length), right)

    return is_right

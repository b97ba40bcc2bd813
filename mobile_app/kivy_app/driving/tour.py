"""The student's half of `cinq demo --headless`: the real app, off screen, used by touch.

It reads one JSON order a line from standard input, carries it out, and prints one JSON line of what it saw.
"""

import json
import random
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from irt.arrays import sigmoid
from mobile_app.kivy_app.display import DisplayError, open_window
from notions.advice.ordering import suggest_essential
from notions.advice.result import result_of
from notions.authoring.responses import respond

if TYPE_CHECKING:
    from mobile_app.device.study import DeviceStudy
    from mobile_app.kivy_app.driving.finger import Finger

Seen = dict[str, Any]


class Tour:
    def __init__(self, folder: Path, course: str) -> None:
        self._folder, self._course = folder, course
        self._finger = self._launch()

    def _launch(self) -> "Finger":
        from mobile_app.kivy_app.app import CinqApp
        from mobile_app.kivy_app.driving.finger import Finger

        return Finger(CinqApp(self._folder / "phone", sync_every=0.3))

    @property
    def _study(self) -> "DeviceStudy":
        return self._finger.visit.study(self._course)

    def download(self, address: str, username: str, password: str) -> Seen:
        self._finger.sign_in(address, username, password)
        self._finger.tap("Ready, with or without a network")  # a course with work set downloads by itself
        self._finger.find("Open the test")
        self._picture("home")
        return self._holding()

    def quiz(self, chapter: str, right: list[bool], restart_after: int | None = None) -> Seen:
        """Answers right or wrong as told, closing and reopening the app on the way if asked to."""
        self._finger.tap("Chapters")
        self._picture("chapters")
        self._finger.tap(chapter)
        self._picture("chapter")
        self._finger.tap("Start the quiz")
        asked = []
        for position, correct in enumerate(right):
            if position == restart_after:
                self._restart()
            asked.append(self._answer(correct))
            self._finger.tap("Next question" if position + 1 < len(right) else "See my result")
        self._picture("result")
        result, words = result_of(self._finger.sitting), self._finger.words()
        advice, outline = self._study.advice(), self._study.outline
        grade, essentials = self._study.learner.grade, set(outline.essentials)
        essential = advice.source and suggest_essential(outline.graph, advice.source, grade, essentials)
        while self._finger.screen.back:
            self._finger.back()
        return {
            "asked": asked,
            "right": result.right,
            "strategy": result.strategy,
            "chapters": [suggestion.chapter.title for suggestion in advice.suggestions],
            "essential": essential and essential.chapter.title,
            "screen": words,
            "unsent": self._study.profile.store.unsent_answers(),
        }

    def await_sync(self) -> Seen:
        self._finger.find("Your school has all your answers.")
        return {"unsent": self._study.profile.store.unsent_answers()}

    def await_release(self, digest: str) -> Seen:
        self._finger.wait_until(lambda: self._study.release.id == digest, "the new release")
        return self._holding()

    def _answer(self, correct: bool) -> Seen:
        quiz = self._finger.sitting
        learner, place, now = quiz.learner, np.array([quiz.next_pick().place]), quiz.last_time
        layers = learner.release.tracer.layers(learner.state, np.zeros(1, int), place, now)
        self._finger.give(respond(quiz.question, correct, random.Random(quiz.question.id)))
        self._picture("question")
        self._finger.tap("Check")
        self._finger.find("Right!" if correct else "Not quite")
        if "Show the answer" in self._finger.words():  # in place of a second try
            self._finger.tap("Show the answer")
        self._picture("feedback")
        chances = {name: float(sigmoid(logits)[0]) for name, logits in layers.items()}
        return {"question": quiz.question.id, "chosen_at": quiz.next_pick().chance, "layers": chances}

    def _restart(self) -> None:
        self._finger.__exit__()
        self._finger = self._launch()
        self._finger.wait_for_the_engine()  # home is then drawn anew
        self._finger.tap("Finish my quiz")

    def _holding(self) -> Seen:
        release = self._study.release
        return {
            "release": release.manifest.number,
            "digest": release.id,
            "chapters": len(release.outline.chapters),
            "difficulties": dict(zip(release.tracer.parameters.items, release.tracer.parameters.b, strict=True)),
            "networks": {name: part.size for name, part in release.manifest.networks.items()},
        }

    def _picture(self, name: str) -> None:
        self._finger.screenshot(self._folder / f"{name}.png")


def main() -> None:
    folder, course = sys.argv[1:]
    try:
        open_window(offscreen=True)
    except DisplayError as error:
        sys.exit(str(error))
    tour = Tour(Path(folder), course)
    for line in sys.stdin:
        order = json.loads(line)
        print(json.dumps(getattr(tour, order.pop("do"))(**order)), flush=True)


if __name__ == "__main__":
    main()

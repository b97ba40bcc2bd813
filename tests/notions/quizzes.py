"""Real quizzes on the sample course, with a chosen score."""

from functools import cache
from pathlib import Path

import numpy as np

import server.run.demo
from irt.items import Items
from irt.parameters import Models
from notions.authoring.responses import respond
from notions.course.outline import Outline
from notions.formats.folder.reader import read_course
from notions.learner.brief import Brief, Purpose
from notions.quiz.sitting import Sitting
from tests.builders import release

NOW = 1.8e9


@cache
def sample_release(refitted):
    """A refit is stood in for by curves that differ widely from the authors' labels. Mastery reads no network."""
    course = read_course(Path(server.run.demo.__file__).with_name("course"))
    if not refitted:
        return release(course)
    outline, rng = Outline.of(course), np.random.default_rng(0)
    guess, count = outline.parameters(), len(outline.listings)
    curves = Items(rng.lognormal(0.15, 0.3, count), guess.b + rng.normal(0, 0.7, count), np.array(guess.c))
    return release(course, Models(guess.with_items(outline.bank, curves, [50] * count)))


def after_quiz(learner, chapter, right, time, rng):
    """The learner after getting `right` of five, in a random order."""
    sitting = Sitting.start(f"{rng.random()}", learner, Brief(Purpose.CHAPTER, chapter), time)
    for position, correct in enumerate(rng.sample([True, False], 5, counts=[right, 5 - right])):
        question, id = sitting.question, f"{sitting.id}/{position}"
        sitting = sitting.after(sitting.answer(question, respond(question, correct, rng), id, time + 20 * position, 20))
    return sitting.learner

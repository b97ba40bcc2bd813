"""Quizzes taken through the app's engine, without its screens."""

import random

from notions.advice.result import result_of
from notions.authoring.responses import respond
from notions.learner.brief import Brief


def answer(study, sitting, correct=True):
    question = sitting.release.question(sitting.next_pick().place)
    return study.answer(sitting, question, respond(question, correct, random.Random(0)), seconds=5)


def take_quiz(study, chapter="adding", verdicts=(True, False, True, True, False)):
    sitting = study.start(Brief.of_chapter(chapter))
    for correct in verdicts:
        sitting = answer(study, sitting, correct)
    study.close(sitting)
    return result_of(sitting)


def plan_in(study):
    return study.plan(study.advice())


def chapters_of(plan):
    return [step.chapter.id for step in plan.steps]

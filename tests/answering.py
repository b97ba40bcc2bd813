"""Simulated students who pick choices, for tests of question quality."""

import numpy as np
from django.db import transaction

from notions.course.question import Choice
from notions.learner.records import Answer, new_id
from server.accounts.models import Origin
from server.accounts.people import student_without_sign_in
from server.traces import log


def picked_answers(questions, students, skills=1):
    """For each student, an answer to each question. The true answer is `right`, whatever the key says.

    With several skills, question n tests skill n % skills, and a student is better at some than at others.
    """
    rng = np.random.default_rng(students)
    ability = rng.normal(size=(students, 1)) + rng.normal(size=(students, skills)) * (skills > 1)
    margin = ability[:, np.arange(len(questions)) % skills] - np.linspace(-1, 1, len(questions))
    knows = rng.random(margin.shape) < 1 / (1 + np.exp(-1.7 * margin))
    picks = np.where(knows, "right", rng.choice(["right", "wrong", "worse", "worst"], margin.shape))
    return [
        [_answer(q, pick, n) for n, (q, pick) in enumerate(zip(questions, own, strict=True))] for own in picks.tolist()
    ]


@transaction.atomic
def store(answers):
    for number, own in enumerate(answers):
        student = student_without_sign_in(f"simulated-{number}", f"Simulated {number}", Origin.SIMULATED)
        student.save()
        log.append(student.pk, [log.entry(answer, vouched=True) for answer in own], 6, 1.7e9)


def _answer(question, pick, position):
    return Answer(
        id=new_id(),
        course="sums",
        time=1_700_000_000.0 + position,
        sitting="first",
        position=position,
        question=question.id,
        version=question.version,
        release="",
        response=(Choice(pick).id,),
        correct=Choice(pick, correct=True) in question.choices,
    )


def move_key(folder, to, question="adding-0"):
    """In a course folder that `builders.write_folder` wrote."""
    path = folder / "questions" / "adding.toml"
    blocks = path.read_text().split("[[question]]")
    for place, block in enumerate(blocks):
        if question is None or f'id = "{question}"' in block:
            blocks[place] = block.replace("true", "false").replace(
                f'"{to}", correct = false', f'"{to}", correct = true'
            )
    path.write_text("[[question]]".join(blocks))

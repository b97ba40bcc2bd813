"""Answers to a whole chapter, as if given in one sitting."""

import random

from irt.tracer import DAY
from notions.authoring.responses import respond
from notions.learner.records import Answer, new_id

NOW = 20_000.5 * DAY


def answers_in(release, chapter, correct, time=NOW - 600, most=None):
    sitting = new_id()
    return [
        Answer(
            id=new_id(),
            course=release.manifest.course,
            time=time + position,
            sitting=sitting,
            question=question.id,
            version=question.version,
            position=position,
            release=release.id,
            response=respond(question, correct, random.Random(0)),
            correct=correct,
        )
        for position, question in enumerate(release.text(chapter).questions[:most])
    ]


def mastering(release, chapter):
    """Every question right, on each of the last three days."""
    return [answer for days in (2, 1, 0) for answer in answers_in(release, chapter, True, NOW - 600 - days * DAY)]

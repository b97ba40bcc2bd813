"""The order in which a question's choices are put to a student, on a phone or anywhere else."""

import random
from itertools import groupby
from string import ascii_uppercase

from notions.course.question import Choice, Question


def shown_choices(question: Question, rng: random.Random) -> list[Choice]:
    """No choice moves past a pinned one, so that "all of the above" has the same ones above it."""
    if question.order != "shuffled" or question.kind == "truefalse":
        return list(question.choices)
    shown = []
    for pinned, run in groupby(question.choices, lambda choice: choice.pinned):
        choices = list(run)
        shown += choices if pinned else rng.sample(choices, len(choices))
    return shown


def shown_matches(question: Question, rng: random.Random) -> list[Choice]:
    """A pair for each distinct match. They are always shuffled, since their written order is the key."""
    distinct = list({choice.match: choice for choice in question.choices}.values())
    return rng.sample(distinct, len(distinct))


def shown_items(question: Question, rng: random.Random) -> list[Choice]:
    """Those of an ordering question, in any order but the right one."""
    items = list(question.choices)
    while len(set(items)) > 1 and items == list(question.choices):
        rng.shuffle(items)
    return items


def letter_of(question: Question, choice: Choice) -> str:
    """What other choices call this one; empty where none does."""
    return ascii_uppercase[question.choices.index(choice)] if question.order == "lettered" else ""

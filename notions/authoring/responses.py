"""Made-up responses to a question, for simulated students."""

import math
import random
from fractions import Fraction

from notions.course.grading import FORGOT, KNEW, Response, pairing
from notions.course.question import Question
from notions.course.typed.keys import written_key


def respond(question: Question, correct: bool, rng: random.Random) -> Response:
    """A right response, or a plausible wrong one."""
    keys = [choice for choice in question.choices if choice.correct]
    match question.kind:
        case "expression":
            return (keys[0].text if correct else "987654z",)
        case "numeric" if correct and question.marking.form:
            return (written_key(question, keys[0].text, "en"),)
        case "numeric":
            miss = 0 if correct else math.ceil(question.tolerance) + rng.randint(1, 9)
            return (str(max(Fraction(key.text) for key in keys) + miss) + f" {question.marking.unit}".rstrip(),)
        case "short":
            return (keys[0].text if correct else "?",)
        case "gaps":
            missed = -1 if correct else rng.randrange(len(question.gaps))
            return tuple(respond(gap, place != missed, rng)[0] for place, gap in enumerate(question.gaps))
        case "ordering":
            if not correct:
                place = rng.randrange(len(keys) - 1)
                keys[place : place + 2] = keys[place + 1], keys[place]
            return tuple(key.id for key in keys)
        case "card":
            return KNEW if correct else FORGOT
        case "matching":
            matches = keys if correct else keys[1:] + keys[:1]
            return tuple(pairing(prompt, match) for prompt, match in zip(keys, matches, strict=True))
        case "multiple":
            slip = set() if correct else {rng.choice(question.choices).id}
            return tuple(sorted({key.id for key in keys} ^ slip))
    return (rng.choice([choice for choice in question.choices if choice.correct == correct]).id,)

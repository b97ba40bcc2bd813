"""The marker against sympy on made-up keys, and against whatever a keyboard can give."""

import random
from contextlib import suppress

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from notions.course.grading import check_readable, mark
from notions.course.marking import FORMS, Marking
from notions.course.question import Choice, Question
from notions.course.typed.keys import written_key
from notions.course.typed.readings import preview
from notions.errors import Refused
from notions.formats.question_rules import faults_of
from tests.notions.maths.oracle import altered, equivalents

x, y = sympy.symbols("x y", real=True)
PIECES = [
    *"0192xyeiπ∞.,;+-−±*×/÷^²⁻√∛|()[]{}=<>≤≠!%°_'½ \\$∪&\0\u200b٣",
    *("sin", "log", "ln", "sqrt", "max", "mod", "binom", " or ", " and ", "1e999", "99999", "km", "/h", "x10^"),
    *(r"\frac", r"\sqrt[", r"\left(", r"\right)", r"\text{", r"\begin{"),
]
typing = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=12)


def asking(key, kind="expression", **marking):
    return Question("q", "c", kind, "Work out $2(x + 1)$.", (Choice(key, True),), marking=Marking(**marking))


def made_up(rng):
    def polynomial():
        return sum(rng.randint(-9, 9) * rng.choice([x, x, y]) ** power for power in range(rng.randint(2, 3))) + x**3

    shapes = [
        lambda: polynomial() * polynomial(),
        lambda: polynomial() / polynomial(),
        lambda: 1 / (x + rng.randint(1, 9)) - y / (x - rng.randint(1, 9)),
        lambda: sympy.sqrt(rng.randint(2, 99) * x) * polynomial(),
        lambda: sympy.sin(rng.randint(2, 5) * x) * polynomial() + sympy.cos(x) ** 2,
        lambda: sympy.exp(-rng.randint(2, 5) * x) * polynomial(),
    ]
    return rng.choice(shapes)()


@pytest.mark.parametrize("seed", range(12))
def test_what_sympy_finds_equivalent_is_right_and_a_slip_is_not(seed):
    key = made_up(random.Random(seed))
    question = asking(sympy.latex(key))
    assert [each for each in equivalents([key]) if mark(question, (each,), "en").verdict != "right"] == []
    assert {mark(question, (each,), "en").verdict for each in altered([key])} == {"wrong"}


@settings(max_examples=400)
@given(typing, typing, st.sampled_from(["en", "fr"]), st.sampled_from(["", "3 significant figures", *FORMS]))
@example("2x + 2", "9^9^9^9", "en", "")
@example("2x + 2", "(" * 99 + "x" + ")" * 99, "en", "factorised")
@example("x^2 - 1", "(x+1)^99999(x-1)^99999!", "en", "factorised")
def test_anything_typed_is_marked_or_refused_in_words(key, typed, language, form):
    questions = [asking("2x + 2", form=form), asking(key, form=form), asking(key, "short")]
    questions += [asking("36", "numeric", unit="km/h"), asking("0.5", "numeric", form=form)]
    for question in (each for each in questions if not faults_of(each)):
        with suppress(Refused):
            check_readable(question, (typed,), language)
        assert mark(question, (typed,), language).verdict in ("right", "again", "wrong")
    assert bool(preview(typed, language)) == bool(typed.strip())


@settings(max_examples=400)
@given(typing)
@example("1e999!")
def test_a_key_that_may_be_published_is_right_as_it_is_shown(key):
    if not faults_of(question := asking(key)):
        assert mark(question, (written_key(question, key, "en"),), "en").verdict != "wrong"

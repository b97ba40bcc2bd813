"""The sample course's answer keys are checked by computing them.

`workings/<chapter>.toml` maps a question's id to a SymPy expression that works the answer out from
the question's givens. Numbers in it are exact (`1/3`, `0.1`) and every single letter is a symbol.

A question with variables is checked in every variant, from the words that a student reads and never from its own
formulas: `n1`, `n2`… are the `numbers` in its `text`, and `f1`, `f2`… what stands between dollars.

What a working gives, by kind of question:

    numeric     the number to type (25 for "what percentage?"), to within the tolerance
    truefalse   a boolean
    single      the value of the key, and of no other choice; or a predicate
    multiple    a set of the keys' values; or a predicate, `lambda v: isprime(v)`, true of just the keys
    matching    a list of the matches' values, in order
    expression  the value of the key
    gaps        a list of the gaps' values
    ordering    the word `sorted`: the items' values rise

What a working gives, by how the choice is written:

    12 cm², €12, 12°       12: units are dropped
    25%                    1/4
    3 : 5                  ratio(3, 5), or any equivalent ratio
    x = 3, y = 2x + 1      the right-hand side, or an Eq
    (2, -1)                a tuple or list; so too for "2, 3, 5" and "€10 and €15"
    x = 2, y = 1           a tuple, or the dict that solve returns
    x = 2 or x = -3        a set, or the list that solve returns
    -1 < x ≤ 3             an inequality, an And of two, or an Interval
    words                  a string found in that choice alone: `'Yes' if 3**2 + 4**2 == 5**2 else 'No'`

Round in the working when the choices are rounded: `round(sqrt(50), 1)`. When a question is about form
(simplest, factorised, standard), write `"id" = { form = "…" }`: wrong choices may then equal the key.
"""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import FunctionType

import pytest
from sympy import Lambda, Rational

from notions.course.grading import is_correct
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.formats.folder.reader import read_course
from tests.server.demo.maths import read, same, work_out

COURSE = Path(__file__).parents[3] / "server/run/demo/course"
WORKINGS = Path(__file__).parent / "workings"

each_chapter = pytest.mark.parametrize(
    "chapter", sorted({path.stem for folder in (COURSE / "questions", WORKINGS) for path in folder.glob("*.toml")})
)


@cache
def sample():
    return read_course(COURSE).questions_by_chapter()


def load(chapter):
    workings = tomllib.loads((WORKINGS / f"{chapter}.toml").read_text("utf-8"))
    return {question.id: question for question in sample()[chapter]}, workings


def fits(text, worked):
    if isinstance(worked, str):
        return worked in text
    if isinstance(worked, Lambda | FunctionType):
        return bool(worked(read(text)))
    return same(read(text), worked)


def key_is_right(question, working):
    if working == "sorted":
        values = [read(choice.text) for choice in question.choices]
        return values == sorted(set(values))
    about_form = isinstance(working, dict)
    worked = work_out(working["form"] if about_form else working, f"{question.passage} {question.text}")
    return has_key(question, worked, about_form)


def has_key(question, worked, about_form=False):
    first = question.choices[0] if question.choices else None
    match question.kind:
        case "numeric":
            return abs(Rational(first.text) - worked) <= (question.tolerance or 1e-9)
        case "truefalse":
            return worked == first.correct
        case "matching":
            return all(fits(pair.match, w) for pair, w in zip(question.choices, worked, strict=True))
        case "gaps":
            return all(has_key(gap, w) for gap, w in zip(question.gaps, worked, strict=True))
    answers = worked if question.kind == "multiple" and not callable(worked) else [worked]
    keys = {choice.text for choice in question.choices if choice.correct}
    fitting = {c.text for c in question.choices if any(fits(c.text, a) for a in answers)}
    return bool(keys) and (keys <= fitting if about_form else keys == fitting)


@each_chapter
def test_keys_agree_with_their_workings(chapter):
    questions, workings = load(chapter)
    asked = [each for id in workings for each in questions[id].variants]
    assert [(each.id, each.text) for each in asked if not key_is_right(each, workings[each.id])] == []


@each_chapter
def test_every_typed_or_varying_question_has_a_working_and_takes_its_own_key(chapter):
    questions, workings = load(chapter)
    assert {id for id, each in questions.items() if each.kind in TYPED_KINDS or each.variation} <= workings.keys()
    typed = [each for question in questions.values() if question.kind in TYPED_KINDS for each in question.variants]
    keyed = [(each, f"{each.choices[0].text} {each.marking.unit}".strip()) for each in typed]
    assert [(each.id, key) for each, key in keyed if not is_correct(each, (key,), "en")] == []


@each_chapter
def test_a_chapter_has_hints_throughout_and_a_quiz_of_fresh_numbers_on_every_notion(chapter):
    questions = sample()[chapter]
    varied = [question for question in questions if len(question.variants) >= 5]
    assert [question.id for question in questions if not question.hints and question.kind != "card"] == []
    assert len(varied) >= 7
    assert {n for q in questions for n in q.notions} == {n for q in varied for n in q.notions}


def test_a_wrong_formula_is_caught_in_a_variant():
    questions, workings = load("equations")
    first, second, *_ = questions["equations-03"].variants
    assert not key_is_right(replace(second, choices=first.choices), workings[second.id])


@pytest.mark.parametrize(
    ("working", "right", "wrong"),
    [
        ("-7/3", r"$-2\frac{1}{3}$", r"$-\frac{5}{3}$"),
        ("sqrt(3)/2", r"$\frac{\sqrt{3}}{2}$", r"$\sin 30^\circ$"),
        ("3**2 * pi", r"$9\pi$ cm²", r"$6\pi \text{ cm}^2$"),
        ("0.00032", r"$3.2 \times 10^{-4}$", r"$3.2 \times 10^{4}$"),
        ("1/8", "12.5%", "12.5°"),
        ("1200", "€1 200", "It cannot be known"),
        ("ratio(12, 20)", "3 : 5", "5 : 3"),
        ("(2, -1/2)", r"$\left(2, -\frac{1}{2}\right)$", "$(-0.5, 2)$"),
        ("2*(x + 1) - 1", "$y = 2x + 1$", "$y = x + 2$"),
        ("Eq(x, 3)", "$2x = 6$", "$y = 3$"),
        ("solve(x**2 + x - 6)", "$x = 2$ or $x = -3$", "$x = 2$"),
        ("solve(x**2 - 9)", r"$x = \pm 3$", "$x = 3$ or $x = 0$"),
        ("solve([x + y - 3, x - y - 1])", "$x = 2$, $y = 1$", "$x = 1, y = 2$"),
        ("-2*x < 6", "$x > -3$", r"$x \ge -3$"),
        ("Interval.Lopen(-1, 3)", r"$-1 < x \le 3$", "$x < -1$ or $x > 3$"),
        ("a*b * (a - 2)**2", "$ab(a^2 - 4a + 4)$", "$ab(a + 2)(a - 2)$"),
        ("round(sqrt(50), 1)", "7.1 m", "7.0 m"),
        ("lambda v: isprime(v)", "29", "27"),
    ],
)
def test_a_wrong_key_is_caught(working, right, wrong):
    def keyed(key):
        return Question("q", "c", "single", "", tuple(Choice(t, t == key) for t in (right, wrong)))

    assert key_is_right(keyed(right), working)
    assert not key_is_right(keyed(wrong), working)

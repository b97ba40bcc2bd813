"""The sample course's answer keys are checked by computing them.

`workings/<chapter>.toml` maps a question's id to a SymPy expression that works the answer out from
the question's givens. Numbers in it are exact (`1/3`, `0.1`) and every single letter is a symbol.

What a working gives, by kind of question:

    numeric     the number to type (25 for "what percentage?"), to within the tolerance
    truefalse   a boolean
    single      the value of the key, and of no other choice; or a predicate
    multiple    a set of the keys' values; or a predicate, `lambda v: isprime(v)`, true of just the keys
    matching    a list of the matches' values, in order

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
from pathlib import Path
from types import FunctionType

import pytest
from sympy import Lambda, Rational

from tests.server.demo.maths import read, same, work_out

QUESTIONS = Path(__file__).parents[3] / "server/run/demo/course/questions"
WORKINGS = Path(__file__).parent / "workings"

each_chapter = pytest.mark.parametrize(
    "chapter", sorted({path.stem for folder in (QUESTIONS, WORKINGS) for path in folder.glob("*.toml")})
)


def load(chapter):
    questions, workings = (
        tomllib.loads((folder / f"{chapter}.toml").read_text("utf-8")) for folder in (QUESTIONS, WORKINGS)
    )
    return {question["id"]: question for question in questions["question"]}, workings


def fits(text, worked):
    if isinstance(worked, str):
        return worked in text
    if isinstance(worked, Lambda | FunctionType):
        return bool(worked(read(text)))
    return same(read(text), worked)


def key_is_right(question, working):
    about_form = isinstance(working, dict)
    worked = work_out(working["form"] if about_form else working)
    match question["kind"]:
        case "numeric":
            return abs(Rational(question["answer"]) - worked) <= question.get("tolerance", 1e-9)
        case "truefalse":
            return worked == question["answer"]
        case "matching":
            return all(fits(pair["match"], w) for pair, w in zip(question["pairs"], worked, strict=True))
    answers = worked if question["kind"] == "multiple" and not callable(worked) else [worked]
    keys = {choice["text"] for choice in question["choices"] if choice.get("correct")}
    fitting = {c["text"] for c in question["choices"] if any(fits(c["text"], a) for a in answers)}
    return bool(keys) and (keys <= fitting if about_form else keys == fitting)


@each_chapter
def test_keys_agree_with_their_workings(chapter):
    questions, workings = load(chapter)
    wrong = [id for id in questions if id in workings and not key_is_right(questions[id], workings[id])]
    assert wrong == []


@each_chapter
def test_every_working_has_a_question_and_every_numeric_question_a_working(chapter):
    questions, workings = load(chapter)
    numeric = {id for id, question in questions.items() if question["kind"] == "numeric"}
    assert workings.keys() - questions.keys() == set()
    assert numeric - workings.keys() == set()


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
        return {"kind": "single", "choices": [{"text": t, "correct": t == key} for t in (right, wrong)]}

    assert key_is_right(keyed(right), working)
    assert not key_is_right(keyed(wrong), working)

"""What is exported reads back as the same questions, and any text is read without a crash or a loss."""

import io
from collections.abc import Callable
from dataclasses import replace
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from notions.course.content import Chapter, Course
from notions.course.question import Choice, Question
from notions.formats.banks.aiken import read_aiken
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.from_html import to_markdown
from notions.formats.banks.from_text import from_text
from notions.formats.banks.gift.reader import read_gift
from notions.formats.banks.gift.writer import write_gift
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.banks.pictures import Images
from notions.formats.banks.xml_tree import parse_xml
from notions.formats.text.html import to_html
from notions.formats.text.markdown import images_of

SEEDED = settings(max_examples=40, derandomize=True, deadline=None, database=None)
WORDS = [
    *(
        "cat",
        "été",
        "9:00",
        "a=b",
        "~5",
        "C#",
        "{x}",
        "}",
        "{",
        "a -> b",
        "x<y",
        "&",
        "50%",
        "%50%",
        "::",
        "//",
        "a ####",
    ),
    *("[html]", "T", "]]>", "<b>", r"\&amp;", r"\$5", r"\\(", r"C:\new", "2*3", "_____", "**bold**", "*so*", "`a={1}`"),
    *(r"$\frac{1}{2}$", r"$x \neq \{1\}$", "$a<b>c$", r"$\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}$"),
]
BLOCKS = [
    "- one\n- two",
    "3. c\n4. d",
    "| a | $x$ |\n| --- | --- |\n| 1 | 2 |",
    "```\nif (a) {\n\n  // b\n}\n```",
    "$$x=1$$",
]
lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
stems = st.builds(
    lambda line, blocks: "\n\n".join([line, *blocks]), lines, st.lists(st.sampled_from(BLOCKS), max_size=1)
)
feedbacks = st.just("") | lines


@st.composite
def questions(draw: st.DrawFn) -> Question:
    kind = draw(st.sampled_from(["single", "multiple", "truefalse", "numeric", "short", "matching"]))
    texts = draw(st.lists(lines, min_size=2, max_size=4, unique=True))
    key, tolerance = draw(st.integers(0, len(texts) - 1)), 0.0
    if kind == "truefalse":
        texts, key = ["True", "False"], key % 2
    if kind == "numeric":
        texts, tolerance = [draw(st.sampled_from(["0", "-3.5", "1.500"]).map(lambda n: n.removesuffix("00")))], 1e-5
    keys = {"single": [key], "truefalse": [key], "multiple": range(key + 1)}.get(kind, range(len(texts)))
    choices = [Choice(text, place in keys, draw(feedbacks)) for place, text in enumerate(texts)]
    if kind == "matching":
        choices = [Choice(text, True, match=match) for text, match in zip(texts, reversed(texts), strict=True)]
    question = Question(draw(lines), "c", kind, draw(stems), tuple(choices), draw(feedbacks), tolerance)
    return replace(question, difficulty=draw(st.sampled_from(["easy", "medium", "hard"])), reserved=draw(st.booleans()))


def through_gift(course: Course) -> QuestionBank:
    return read_gift(write_gift(course))


def through_xml(course: Course) -> QuestionBank:
    return read_moodle_xml(parse_xml(write_moodle_xml(course), "bank.xml"))


def course_of(*questions: Question) -> Course:
    return Course("Maths", chapters=(Chapter("c", "Speed / km/h", 7),), questions=questions)


def as_shown(question: Question) -> Question:
    def shown(text: str) -> str:
        return to_html(text, str)

    choices = tuple(
        Choice(c.text if question.kind == "short" else shown(c.text), c.correct, shown(c.feedback), shown(c.match))
        for c in question.choices
    )
    return replace(question, text=shown(question.text), choices=choices, explanation=shown(question.explanation))


both_formats = pytest.mark.parametrize("through", [through_gift, through_xml])


@both_formats
@SEEDED
@given(written=st.lists(questions(), min_size=1, max_size=2))
def test_an_export_reads_back_as_the_same_questions(
    through: Callable[[Course], QuestionBank], written: list[Question]
) -> None:
    bank = through(course_of(*written))
    assert not bank.skipped
    expected = [as_shown(replace(question, chapter="Speed / km/h")) for question in written]
    assert [as_shown(found.question) for found in bank.found] == expected


@both_formats
def test_images_travel_inside_the_export(through: Callable[[Course], QuestionBank]) -> None:
    Image.new("RGB", (3, 3), "red").save(png := io.BytesIO(), "PNG")
    question = Question("q", "c", "short", "Colour? ![A square](media/a%20b.png)", (Choice("red", True),))
    bank = through(replace(course_of(question), media={"a b.png": png.getvalue()}))
    assert [bank.media[name] for name in images_of(bank.found[0].question.text)] == [png.getvalue()]


def test_an_export_names_what_it_cannot_carry() -> None:
    third = Question("third", "c", "numeric", "1 ÷ 3?", (Choice("1/3", True),))
    keyless = Question("keyless", "c", "single", "Which?", (Choice("a"), Choice("b")))
    for text in (write_gift(course_of(third, keyless)), write_moodle_xml(course_of(third, keyless)).decode()):
        assert "written as decimals: third." in text
        assert "Unfinished questions are left out: keyless." in text
        assert "Which?" not in text


@SEEDED
@given(st.lists(st.sampled_from([*"*_`[]()!#>-+|&;<=~. a1\n", "**", "1.", "amp", "http:"]), max_size=14).map("".join))
def test_plain_text_is_shown_as_it_was_typed(text: str) -> None:
    for markdown in (from_text(text), to_markdown(escape(text).replace("\n", "<br>"), Images({}))):
        shown = to_html(markdown, str)
        for tag in ("<p>", "</p>", "<br>"):
            shown = shown.replace(tag, " ")
        assert shown.split() == escape(text).split()


@SEEDED
@given(st.lists(st.sampled_from([*"{}=~#:%\\$ \nT1", "::", "->", "\n\n", "A. ", "\nB) ", "\nANSWER: A", "</p>"])))
def test_a_sound_question_survives_whatever_comes_before_it(noise: list[str]) -> None:
    gift = read_gift("".join(noise) + "\n\n::last:: Which? {=a ~b}")
    last = replace(gift.found[-1].question, passage="")
    assert last == Question("last", "", "single", "Which?", (Choice("a", True), Choice("b")))
    aiken = read_aiken("".join(noise) + "\nANSWER: A\nWhich?\nA. a\nB. b\nANSWER: A")
    assert aiken.found[-1].question == Question("", "", "single", "Which?", (Choice("a", True), Choice("b")))

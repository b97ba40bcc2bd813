"""What the GIFT and Moodle XML writers share: Markdown as Moodle's HTML, marks, and what neither can carry."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from notions.authoring.gaps import some
from notions.course.content import Course
from notions.course.question import Question
from notions.formats.banks.from_text import is_bare
from notions.formats.banks.moodle_rules import (
    CASE_TAGS,
    DIFFICULTY_TAG,
    EXPRESSION_TAG,
    FORM_TAG,
    RESERVED_TAG,
    SEALED_TAG,
)
from notions.formats.media import kept_name, names_a_sound
from notions.formats.question_rules import faults_of
from notions.formats.text.markdown_parser import parse

PASSAGE = "Passage"  # the name of a description
NOT_IN_GIFT = ("gaps", "ordering")
# As entities, so that words which only look like a formula are not read back as one.
_NOT_MATHS = str.maketrans({"$": "&#36;", "\\": "&#92;"})


def moodle_html(text: str, image_address: Callable[[str], str]) -> str:
    r"""Markdown as HTML, with its maths as `\(…\)` and `\[…\]`, which Moodle's MathJax filter draws."""
    if is_bare(text) or (tree := parse(text)) is None:
        return _words(text)
    return "".join(_html(tree.children, image_address))


def moodle_match(text: str) -> str:
    """Moodle shows a match in a drop-down list, so one that is only words is written with no entities."""
    html = moodle_html(text, lambda name: name)
    return text if is_bare(text) else f"<span>{html}</span>" if "&#" in html and "</" not in html else html


def is_written(question: Question, *, gift: bool = False) -> bool:
    return question.kind != "card" and not (gift and question.kind in NOT_IN_GIFT) and not faults_of(question)


def by_category(course: Course, *, gift: bool = False) -> Iterator[tuple[str, list[Question]]]:
    """Each chapter's category path, with its finished questions."""
    titles = {chapter.id: chapter.title for chapter in course.chapters}
    for chapter, questions in course.questions_by_chapter().items():
        if finished := [question for question in questions if is_written(question, gift=gift)]:
            names = (name.strip().replace("/", "//") for name in titles[chapter].split(" / "))
            yield f"$course$/top/{'/'.join(names)}", finished


def with_passages(questions: Iterable[Question]) -> Iterator[Question | str]:
    """Each passage comes before its questions, and they after all that have none, since nothing can end a passage."""
    sharing: dict[str, list[Question]] = {"": []}
    for question in questions:
        sharing.setdefault(question.passage, []).append(question)
    for passage, own in sharing.items():
        yield from filter(None, [passage])
        yield from own


def marks_of(question: Question) -> list[str]:
    """Each choice's mark, in per cent. Among several keys, a wrong choice costs everything, as in Cinq."""
    if question.kind != "multiple":
        return ["100" if choice.correct else "0" for choice in question.choices]
    share = f"{100 / sum(choice.correct for choice in question.choices):.5f}".rstrip("0").rstrip(".")
    return [share if choice.correct else "-100" for choice in question.choices]


def tags_of(question: Question) -> list[str]:
    tags = {
        DIFFICULTY_TAG + question.difficulty: question.difficulty != "medium",
        RESERVED_TAG: question.reserved,
        SEALED_TAG: question.sealed,
        EXPRESSION_TAG: question.kind == "expression",
        FORM_TAG + question.marking.form.replace(" ", "-"): bool(question.marking.form),
        **{tag: question.marking.case is case for tag, case in CASE_TAGS.items()},
    }
    return [tag for tag, applies in tags.items() if applies]


def moodle_key(question: Question, text: str) -> str:
    """A typed answer. Moodle has no fractions, and takes a star for any text."""
    if question.kind != "numeric":
        return text.replace("*", "\\*")
    top, is_fraction, bottom = text.partition("/")
    return repr(int(top) / int(bottom)) if is_fraction else text


def not_carried(course: Course) -> list[str]:
    """What a course loses in either format, in sentences."""
    questions = course.questions
    return [
        "Notions, grades and settings are left out.",
        *["Lessons and Essentials are left out."] * any(reading.texts for reading in course.readings.values()),
        *naming("Worked steps are left out", (q for q in questions if q.steps)),
        *naming("Unfinished questions are left out", (q for q in questions if faults_of(q))),
        *naming("Questions with variables are written with their first values", (q for q in questions if q.variation)),
        *naming("Recall cards are left out", (q for q in questions if q.kind == "card")),
        *naming("Parts of a problem are written as separate questions", (q for q in questions if q.after)),
        *naming(
            "Keys that are fractions are written as decimals",
            (q for q in questions if q.kind == "numeric" and any("/" in choice.text for choice in q.choices)),
        ),
        *naming(
            "Moodle accepts an expression only as its key is written, and a number in any form",
            (q for q in questions if q.kind == "expression" or q.marking.form),
        ),
        *naming(
            "Moodle shows matches as plain words, with no formatting, maths or images",
            (q for q in questions if any(set(choice.match) & set("$*`![") for choice in q.choices)),
        ),
        *naming(
            "Moodle refuses shares of the marks among more than ten keys unless told to take the nearest grade",
            (q for q in questions if q.kind == "multiple" and sum(choice.correct for choice in q.choices) > 10),
        ),
    ]


def naming(loss: str, questions: Iterable[Question]) -> list[str]:
    ids = [question.id for question in questions]
    return [f"{loss}: {some(ids)}."] if ids else []


def _words(text: str) -> str:
    return escape(text, quote=False).translate(_NOT_MATHS).replace("[tex]", "&#91;tex]")


def _html(nodes: Iterable[SyntaxTreeNode], image_address: Callable[[str], str]) -> Iterator[str]:
    for node in nodes:
        if node.type.startswith("math"):
            latex = escape(" ".join(node.content.split()), quote=False)
            inline = rf"\({latex}\)" if node.type == "math_inline" else rf"\[{latex}\]"
            yield f"<p>{inline}</p>" if node.type == "math_block" else inline
        elif node.type == "image":
            name = kept_name(PurePosixPath(unquote(str(node.attrs["src"]))).name)
            address, words = escape(image_address(name)), escape(node.content)
            if names_a_sound(name):  # as Moodle's own editor writes it
                yield f'<audio controls="true" aria-label="{words}"><source src="{address}"></audio>'
            else:
                yield f'<img src="{address}" alt="{words}">'
        elif node.type in ("softbreak", "hardbreak", "hr"):
            yield " " if node.type == "softbreak" else f"<{node.tag}>"
        else:
            inner = "".join(_html(node.children, image_address)) if node.children else _words(node.content)
            tag = "pre" if node.type in ("fence", "code_block") else node.tag
            start = f' start="{node.attrs["start"]}"' if "start" in node.attrs else ""
            yield f"<{tag}{start}>{inner}</{tag}>" if tag and tag != "a" and not node.hidden else inner

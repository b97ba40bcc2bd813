"""A course's questions as Moodle XML."""

import base64
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from notions.course.content import Course
from notions.course.marking import Marking
from notions.course.question import TYPED_KINDS, Question
from notions.formats.banks import to_moodle
from notions.formats.banks.moodle.cloze_writer import with_answers
from notions.formats.banks.moodle_rules import GAPS_TAG, PINNED_TAG

_TYPES = {
    "single": "multichoice",
    "multiple": "multichoice",
    "numeric": "numerical",
    "short": "shortanswer",
    "expression": "shortanswer",
    "gaps": "cloze",
}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_moodle_xml(course: Course) -> bytes:
    """The file starts with the credits and `not_carried` as comments. It is written by question, to save memory."""
    lines = (_NOT_IN_XML.sub("", f"  {tostring(node, 'unicode')}\n").encode() for node in _nodes(course))
    return b"".join([b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', *lines, b"</quiz>\n"])


def _nodes(course: Course) -> Iterator["Element[Any]"]:
    yield from (
        Comment(f" {re.sub('-(?=-)', '- ', line)} ") for line in (*course.attribution, *to_moodle.not_carried(course))
    )
    for category, questions in to_moodle.by_category(course):
        _add_text(heading := Element("question", type="category"), "category", category)
        for node in chain([heading], (_entry(each, course.media) for each in to_moodle.with_passages(questions))):
            indent(node, level=1)
            yield node


def _entry(entry: Question | str, media: Mapping[str, bytes]) -> Element:
    if isinstance(entry, Question):
        return _question(entry, media)
    _add_text(node := Element("question", type="description"), "name", to_moodle.PASSAGE)
    _add_html(node, "questiontext", entry, media)
    return node


def _question(question: Question, media: Mapping[str, bytes]) -> Element:
    node = Element("question", type=_TYPES.get(question.kind, question.kind))
    _add_text(node, "name", question.id)
    _add_html(node, "questiontext", question.text, media, question)
    _add_html(node, "generalfeedback", question.explanation, media)
    tags = to_moodle.tags_of(question)
    if question.kind in ("single", "multiple"):
        # Moodle cannot pin one choice, so "all of the above" keeps them all in place.
        shuffled = question.order == "shuffled" and not any(choice.pinned for choice in question.choices)
        tags += [PINNED_TAG] * (question.order == "shuffled" and not shuffled)
        SubElement(node, "single").text = str(question.kind == "single").lower()
        SubElement(node, "shuffleanswers").text = str(shuffled).lower()
        SubElement(node, "answernumbering").text = "ABCD" if question.order == "lettered" else "none"
    tags += [GAPS_TAG] * (len(question.gaps) == 1)
    if question.kind == "ordering":
        SubElement(node, "selecttype").text = "ALL"
        SubElement(node, "gradingtype").text = "ALL_OR_NOTHING"
    _add_answers(node, question, media)
    for hint in question.hints:
        _add_html(node, "hint", hint, media)
    if question.marking.case:
        SubElement(node, "usecase").text = "1"
    if question.marking.unit:
        _add_unit(node, question.marking)
    if tags:
        holder = SubElement(node, "tags")
        for tag in tags:
            _add_text(holder, "tag", tag)
    return node


def _add_answers(node: Element, question: Question, media: Mapping[str, bytes]) -> None:
    for place, (choice, mark) in enumerate(zip(question.choices, to_moodle.marks_of(question), strict=True)):
        if question.kind == "matching":
            _add_text(
                _add_html(node, "subquestion", choice.text, media), "answer", to_moodle.moodle_match(choice.match)
            )
            continue
        if question.kind == "truefalse":
            answer = _add_text(node, "answer", "false" if place else "true")
        elif question.kind in TYPED_KINDS:
            answer = _add_text(node, "answer", to_moodle.moodle_key(question, choice.text))
        else:
            answer = _add_html(node, "answer", choice.text, media)
        answer.set("fraction", str(place + 1) if question.kind == "ordering" else mark)
        _add_html(answer, "feedback", choice.feedback, media)
        if question.kind == "numeric":
            SubElement(answer, "tolerance").text = f"{question.tolerance:.15g}"


def _add_unit(node: Element, marking: Marking) -> None:
    unit = SubElement(SubElement(node, "units"), "unit")
    SubElement(unit, "multiplier").text, SubElement(unit, "unit_name").text = "1", marking.unit
    # Typed after the number; without it, a required unit costs the whole mark.
    for tag, value in ("unitgradingtype", int(marking.unit_required)), ("unitpenalty", 1), ("showunits", 0):
        SubElement(node, tag).text = str(value)


def _add_text(parent: Element, tag: str, text: str) -> Element:
    part = SubElement(parent, tag)
    SubElement(part, "text").text = text
    return part


def _add_html(
    parent: Element, tag: str, markdown: str, media: Mapping[str, bytes], gaps_of: Question | None = None
) -> Element:
    shown: list[str] = []

    def address(name: str) -> str:
        shown.append(name)
        return f"@@PLUGINFILE@@/{quote(name)}"

    html = to_moodle.moodle_html(markdown, address)
    part = _add_text(parent, tag, with_answers(html, gaps_of, address) if gaps_of else html)
    part.set("format", "html")
    for name in dict.fromkeys(shown):
        if name in media:
            file = SubElement(part, "file", name=name, path="/", encoding="base64")
            file.text = base64.b64encode(media[name]).decode()
    return part

"""A course's questions as GIFT."""

import base64
from collections.abc import Iterator, Mapping

from notions.course.content import Course
from notions.course.question import TYPED_KINDS, Question
from notions.formats.banks import to_moodle
from notions.formats.banks.gift.signs import escaped
from notions.formats.media import content_type


def write_gift(course: Course) -> str:
    """The file starts with the credits and `not_carried` as comments. Images are embedded as data: addresses."""
    blocks = [
        "\n".join(f"// {' '.join(line.split())}" for line in (course.title, *course.attribution, *not_carried(course)))
    ]
    for category, questions in to_moodle.by_category(course, gift=True):
        blocks.append(f"$CATEGORY: {category}")
        blocks += map(_Writer(course.media).entry, to_moodle.with_passages(questions))
    return "\n\n".join(blocks) + "\n"


def not_carried(course: Course) -> list[str]:
    fixed = (q for q in course.questions if q.order != "shuffled" or any(choice.pinned for choice in q.choices))
    shaped = (q for q in course.questions if q.kind in to_moodle.NOT_IN_GIFT)
    arrows = (q for q in course.questions if q.kind in TYPED_KINDS and any("->" in choice.text for choice in q.choices))
    return [
        *to_moodle.not_carried(course),
        *to_moodle.naming("GIFT has no hints", (q for q in course.questions if q.hints)),
        *to_moodle.naming("GIFT has no gaps or ordering, so these are left out", shaped),
        *to_moodle.naming("GIFT cannot keep choices from being shuffled", fixed),
        *to_moodle.naming("GIFT has no units", (q for q in course.questions if q.marking.unit)),
        *to_moodle.naming("GIFT cannot make capitals count", (q for q in course.questions if q.marking.case)),
        *to_moodle.naming("Moodle takes a typed answer with -> in it for a pair to match", arrows),
    ]


class _Writer:
    def __init__(self, media: Mapping[str, bytes]) -> None:
        self._media = media

    def entry(self, entry: Question | str) -> str:
        return f"::{to_moodle.PASSAGE}::[html]{self._text(entry)}" if isinstance(entry, str) else self.question(entry)

    def question(self, question: Question) -> str:
        tags = " ".join(f"[tag:{tag}]" for tag in to_moodle.tags_of(question))
        opening = f"::{escaped(question.id)}::[html]{self._text(question.text)}{{{'#' * (question.kind == 'numeric')}"
        explanation = [f"####{self._text(question.explanation)}"] if question.explanation else []
        lines = [opening, *(f"\t{line}" for line in (*self._answers(question), *explanation)), "}"]
        return "\n".join([f"// {tags}", *lines] if tags else lines)

    def _answers(self, question: Question) -> Iterator[str]:
        if question.kind == "truefalse":
            wrong, right = sorted(question.choices, key=lambda choice: choice.correct)
            feedback = f"#{self._text(wrong.feedback)}#{self._text(right.feedback)}"
            yield ("TRUE" if question.choices[0].correct else "FALSE") + (feedback if feedback != "##" else "")
            return
        for choice, mark in zip(question.choices, to_moodle.marks_of(question), strict=True):
            match question.kind:
                case "matching":
                    answer = f"={self._text(choice.text)} -> {escaped(to_moodle.moodle_match(choice.match))}"
                case "numeric":
                    answer = f"={to_moodle.moodle_key(question, choice.text)}:{question.tolerance:.15g}"
                case "short" | "expression":
                    format = "[plain]" if choice.text.startswith(("[", "<")) else ""
                    answer = f"=%100%{format}{escaped(to_moodle.moodle_key(question, choice.text))}"
                case "multiple":
                    answer = f"~%{mark}%{self._text(choice.text)}"
                case _:
                    answer = ("=" if choice.correct else "~") + self._text(choice.text)
            yield answer + (f"#{self._text(choice.feedback)}" if choice.feedback else "")

    def _text(self, markdown: str) -> str:
        html = to_moodle.moodle_html(markdown, self._address)
        # At the start of an answer, % would open a mark and [ a format.
        return escaped(f"&#{ord(html[0])};{html[1:]}" if html.startswith(("%", "[")) else html)

    def _address(self, name: str) -> str:
        if name not in self._media:
            return name
        return f"data:{content_type(self._media[name])};base64,{base64.b64encode(self._media[name]).decode()}"

"""A text with gaps as the text of a cloze question, which holds its own answers."""

import re
from collections.abc import Callable

from notions.course.blanks import mark
from notions.course.question import Choice, Question
from notions.formats.banks.to_moodle import moodle_html, moodle_key

_SIGNS = re.compile(r"[}~]|(?<!&)#")


def with_answers(html: str, question: Question, image_address: Callable[[str], str]) -> str:
    def answer(gap: Question, choice: Choice) -> str:
        if gap.kind == "numeric":
            text = f"{moodle_key(gap, choice.text)}:{gap.tolerance:.15g}"
        elif gap.kind == "single":
            text = _escaped(moodle_html(choice.text, image_address))
        else:
            text = _escaped(moodle_key(gap, choice.text).replace("&", "&amp;").replace("<", "&lt;"))
        feedback = choice.feedback and f"#{_escaped(moodle_html(choice.feedback, image_address))}"
        return f"{'=' if choice.correct else '%0%'}{text}{feedback}"

    written = {
        mark(number): f"{{1:{_type(gap)}:{'~'.join(answer(gap, choice) for choice in gap.choices)}}}"
        for number, gap in enumerate(question.gaps, 1)
    }
    return re.sub(r"\[\[\d+]]", lambda place: written.get(place[0], place[0]), html)


def _type(gap: Question) -> str:
    if gap.kind == "single":
        return "MULTICHOICE_S" if gap.order == "shuffled" else "MULTICHOICE"
    return "NUMERICAL" if gap.kind == "numeric" else "SHORTANSWER_C" if gap.marking.case else "SHORTANSWER"


def _escaped(text: str) -> str:
    return _SIGNS.sub(r"\\\g<0>", text)

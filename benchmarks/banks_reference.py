"""What other programs make of a bank, in one shape. Nothing here uses Cinq's readers."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from typing import Any

from defusedxml.ElementTree import parse

_TAG = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|</?[a-zA-Z][\w:]*(?:\s[^<>]*=[^<>]*)?\s*/?>", re.DOTALL)


@dataclass(frozen=True)
class Reading:
    """A question down to what a student reads and what counts as right."""

    text: str
    choices: tuple[str, ...]  # of a question that shows some
    keys: tuple[str, ...]


def bare(text: str) -> str:
    """Words and signs, without the spacing and the marks in which HTML, Markdown and LaTeX delimiters differ."""
    return re.sub(r"[\s\ufeff$\\()\[\]_*`]", "", unicodedata.normalize("NFKC", text))


def words(html: str) -> str:
    return bare(unescape(_TAG.sub("", html)))


def reading(kind: str, text: str, answers: list[tuple[str, float]]) -> Reading:
    """`kind` is Moodle's name for it, and each answer has its share of the marks."""
    best = [answer for answer, share in answers if share > 0.995]
    keys = best or [answer for answer, share in answers if share > 0]
    if kind == "numerical":
        return Reading(words(text).rstrip("."), (), tuple(sorted({f"{float(key):.9g}" for key in keys if key != "*"})))
    shown = sorted({words(answer) for answer, _ in answers}) if kind == "multichoice" else []
    return Reading(words(text).rstrip("."), tuple(shown), tuple(sorted(set(map(words, keys)))))


def by_moodle(questions: list[dict[str, Any]]) -> Iterator[Reading]:
    """The record has no pairs, so matching questions are compared through the other two sources."""
    for question in questions:
        if question["type"] == "truefalse":
            yield reading("truefalse", question["text"], [(str(bool(question["correct"])), 1)])
        elif question["type"] in ("multichoice", "shortanswer", "numerical"):
            answers = zip(map(str, question["answers"]), question["fractions"], strict=True)
            yield reading(question["type"], question["text"], list(answers))


def by_pegjs(path: Path) -> Iterator[Reading]:
    for question in json.loads(path.read_text("utf-8")):
        text, choices = (question.get("stem") or {}).get("text", ""), question.get("choices")
        match question["type"]:
            case "TF":
                yield reading("truefalse", text, [(str(question["isTrue"]), 1)])
            case "MC" | "Short" as kind:
                answers = [(choice["text"]["text"], _share(choice)) for choice in choices]
                yield reading("multichoice" if kind == "MC" else "shortanswer", text, answers)
            case "Numerical":
                listed = choices if isinstance(choices, list) else [{"isCorrect": True, "text": choices}]
                yield reading("numerical", text, [(_value(choice["text"]), _share(choice)) for choice in listed])
            case "Matching":
                pairs = [(pair["subquestion"]["text"], pair["subanswer"]) for pair in question["matchPairs"]]
                yield reading("matching", text, [(f"{prompt}→{match}", 1) for prompt, match in pairs if prompt])


def in_moodle_xml(path: Path) -> Iterator[Reading]:
    for node in parse(path).iter("question"):
        kind, text = node.get("type", ""), node.findtext("questiontext/text", "")
        answers = [(a.findtext("text", "").strip(), float(a.get("fraction", 0)) / 100) for a in node.findall("answer")]
        if kind == "truefalse":
            yield reading(kind, text, [(answer.capitalize(), share) for answer, share in answers])
        elif kind in ("multichoice", "shortanswer", "numerical"):
            yield reading(kind, text, answers)
        elif kind in ("match", "matching"):
            pairs = [(pair.findtext("text"), pair.findtext("answer/text")) for pair in node.findall("subquestion")]
            yield reading(kind, text, [(f"{prompt}→{match}", 1) for prompt, match in pairs if prompt])


def _share(choice: dict[str, Any]) -> float:
    return float(choice["isCorrect"] if choice.get("weight") is None else choice["weight"] / 100)


def _value(number: Any) -> str:
    if not isinstance(number, dict):
        return str(number)
    return str(
        number["number"] if "number" in number else (number.get("numberLow", 0) + number.get("numberHigh", 0)) / 2
    )

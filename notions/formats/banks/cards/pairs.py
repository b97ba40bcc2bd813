"""Pairs of a front and a back, asked as cards, as choices or as answers to type, in either direction."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from notions.course.question import Choice, Question
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.checking import add_question, skipping
from notions.formats.doubts import chosen
from notions.plain import fingerprint, folded

_WAYS = {
    "choices": "Pick the answer among four",
    "typed": "Type the answer, where it is short",
    "cards": "Turn a card, and say whether you knew it",
    "cards-and-choices": "Both a card and a choice for each",
}
_WRONG_CHOICES = 3
_NEIGHBOURS = 12
_TYPABLE = re.compile(r"[^\n$*`\\\[|<]{1,40}")


@dataclass(frozen=True)
class Pair:
    where: str
    front: str  # Markdown, as is the back
    back: str
    chapter: str = ""
    more: str = ""  # shown after the answer
    can_turn: bool = True  # a sentence with a gap cannot be asked from its back
    notes: tuple[str, ...] = ()


def add_pairs(bank: QuestionBank, pairs: Sequence[Pair], usual_way: str) -> None:
    if not pairs:
        return
    front, back = (" ".join(side.split())[:30] for side in (pairs[0].front, pairs[0].back))
    sides = {"forward": f"Show “{front}”, ask for “{back}”", "backward": f"Show “{back}”, ask for “{front}”"}
    direction = chosen("direction", "Which way round?", sides | {"both": "Both ways"}, "forward")
    way = chosen("ask", "How should a student answer?", _WAYS, usual_way)
    turned: Sequence[Pair] = [
        replace(each, front=each.back, back=each.front) if each.can_turn else each for each in pairs
    ]
    asked: set[tuple[str, str]] = set()
    for side in [pairs] * (direction != "backward") + [turned] * (direction != "forward"):
        for pair, question in _questions(side, way):
            if (question.id, pair.chapter) not in asked:
                asked.add((question.id, pair.chapter))
                with skipping(bank, pair.where):
                    add_question(
                        bank, pair.where, replace(question, chapter=pair.chapter, explanation=pair.more), pair.notes
                    )


def _questions(pairs: Sequence[Pair], way: str) -> Iterator[tuple[Pair, Question]]:
    """A front that is listed twice has both backs for its answer."""
    backs: dict[str, dict[str, None]] = {}
    for pair in pairs:
        backs.setdefault(pair.front, {})[pair.back] = None
    # Wrong choices are neighbours of about the same length, so that adding a term changes few other questions.
    ring = sorted(
        {pair.back for pair in pairs}, key=lambda back: ("![" in back, len(back).bit_length(), fingerprint(back))
    )
    places = {back: place for place, back in enumerate(ring)}
    for pair in pairs:
        own, name = backs[pair.front], _name(pair.front)
        near = (ring[(places[pair.back] + step) % len(ring)] for n in range(1, _NEIGHBOURS) for step in (n, -n))
        right = {folded(back) for back in own}
        wrong = list({folded(back): back for back in near if folded(back) not in right}.values())[:_WRONG_CHOICES]
        is_typed = way == "typed" and all(map(_TYPABLE.fullmatch, own))
        is_picked = "choices" in way and bool(wrong)
        if is_typed:
            yield pair, Question(name, "", "short", pair.front, tuple(Choice(back, True) for back in own))
        if is_picked:
            choices = Choice(pair.back, True), *map(Choice, wrong)
            yield pair, Question(name, "", "single", pair.front, choices)
        if "cards" in way or not (is_typed or is_picked):
            yield pair, Question(f"{name}-card", "", "card", pair.front, (Choice("\n\n".join(own), True),))


def _name(front: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", re.sub(r"]\(.*?\)", "", front.casefold())))[:30].strip("-")
    return f"{words or 'term'}-{fingerprint(front, 6)}"

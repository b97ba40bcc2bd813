"""Tells which question of a file is which question of an earlier one.

What a question says comes before what it is called, since names such as Q1 are shared by many files, and shift when
a question is put in. Where in doubt a question is new: that loses nothing.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from operator import attrgetter

from notions.course.question import TYPED_KINDS, Question
from notions.plain import folded

_NEAR = 0.7  # share of letter pairs in common: two letters swapped in a text of twelve leave 0.77
_RESPELT = 0.75  # “waht” is “what”, but “bat” is not “cat”
_NEIGHBOURS = 8  # compared on each side of a question's place, among those that share a trait with it

Pairs = dict[int, int]  # a place in the new file -> a place in the earlier one


class Traits:
    """What a file's question is matched by. Its id is the file's name for it, and its chapter the file's category."""

    def __init__(self, question: Question) -> None:
        self.name, self.category = folded(question.id), folded(question.chapter)
        self.kind = question.kind
        self.text = " ".join(question.text.split())  # case counts: Co is not CO
        self.key = frozenset(
            (choice.text, choice.correct, choice.match) for each in question.keyed for choice in each.choices
        )
        self.details = (
            question.choices,
            question.explanation,
            question.hints,
            question.tolerance,
            question.gaps,
            question.passage,
        )
        self.content = (self.kind, self.text, self.key)

    @cached_property
    def options(self) -> frozenset[str]:
        """The words of its choices, whichever are right. True and False tell no question from another."""
        texts = (text for choice, _, match in self.key for text in (choice, match) if text)
        return frozenset(() if self.kind == "truefalse" else texts)

    @cached_property
    def numbers(self) -> list[str]:
        return re.findall(r"\d+", self.text)

    @cached_property
    def letter_pairs(self) -> frozenset[str]:
        return _letter_pairs(self.text)

    @property
    def offers_choices(self) -> bool:
        return self.kind not in (*TYPED_KINDS, "truefalse")


def identical(new: Sequence[Traits], old: Sequence[Traits], *, ids: Sequence[str], anywhere: bool = True) -> Pairs:
    """Pairs questions with the same text, choices and key. Unless `anywhere`, any category must match too.

    Among repeats, `ids` settles which is which, for a file that names the old ones by their ids in the course.
    """
    pairs: Pairs = {}
    by_id = {(folded(id), each.content): o for o, (id, each) in enumerate(zip(ids, old, strict=True))}
    for n, each in enumerate(new):
        o = by_id.pop((each.name, each.content), None)
        if o is not None and (anywhere or each.category in ("", old[o].category)):
            pairs[n] = o
    for also in ("category", "name", "details"), ("category", "details"), ("category",), ("name",), ():
        if len(pairs) == len(new):
            break
        wanted = [n for n, each in enumerate(new) if anywhere or "category" in also or not each.category]
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        trait, taken = attrgetter("content", *also), set(pairs.values())
        for o, each in enumerate(old):
            if o not in taken:
                waiting[trait(each)].append(o)
        for n in wanted:
            if n not in pairs and (queue := waiting.get(trait(new[n]))):
                pairs[n] = queue.popleft()
    return pairs


def corrected(new: Sequence[Traits], old: Sequence[Traits], pairs: Pairs) -> Pairs:
    """Pairs the remaining questions that differ only as a correction would, the most alike first."""
    scored = [(-likeness(new[n], old[o]), abs(n - o), n, o) for n, o in set(_comparable(new, old, pairs))]
    found: Pairs = {}
    taken: set[int] = set()
    for score, _, n, o in sorted(scored):
        if score and n not in found and o not in taken:
            found[n] = o
            taken.add(o)
    return found


def namesakes(new: Sequence[Traits], old: Sequence[Traits], pairs: Pairs) -> Pairs:
    """Pairs the remaining questions by unique name, unless earlier pairs show that the names have shifted."""
    if any(new[n].name != old[o].name for n, o in pairs.items()):
        return {}
    uses, taken = Counter(each.name for each in (*new, *old)), set(pairs.values())
    free = {each.name: o for o, each in enumerate(old) if each.name and uses[each.name] == 2 and o not in taken}
    return {n: free[each.name] for n, each in enumerate(new) if n not in pairs and each.name in free}


def likeness(new: Traits, old: Traits) -> float:
    """How likely `new` is a correction of `old`; 0 if not. A correction keeps the wording or the answers."""
    wording = 1.0 if new.text == old.text else _shared(new.letter_pairs, old.letter_pairs)
    if wording < _NEAR:
        return 0.0
    named = bool(new.name) and new.name == old.name
    options, same_numbers = _shared(new.options, old.options), new.numbers == old.numbers
    if new.offers_choices and old.offers_choices:
        rights = [{text for text, correct, _ in each.key if correct} for each in (new, old)]
        anchored = named or wording == 1 or options == 1 or rights[0] == rights[1]
        alike = new.key == old.key or (same_numbers and options >= 0.5 and anchored)
    elif new.kind == "truefalse":
        alike = new.text == old.text or (same_numbers and (named or new.key == old.key))
    else:
        alike = new.text == old.text or new.key == old.key or (named and same_numbers and _near_answers(new, old))
    return 2 * wording + options + named / 4 + (new.category == old.category) / 4 if alike else 0.0


def is_beyond_doubt(new: Traits, old: Traits) -> bool:
    """Whether two similar questions are surely one, and not two drills that differ in a number or a word."""
    if new.text == old.text:
        return new.options == old.options or new.category == old.category
    ours, theirs = (set(re.findall(r"\w+", each.text.casefold())) for each in (new, old))
    respelt = all(get_close_matches(word, theirs - ours, n=1, cutoff=_RESPELT) for word in ours - theirs)
    return new.numbers == old.numbers and new.key == old.key and respelt


def is_reworded(new: Traits, old: Traits) -> bool:
    """Whether two questions with the same id have enough else in common to be one."""
    words = (frozenset(re.findall(r"\w{4,}|\d+", each.text.casefold())) for each in (new, old))
    return _shared(new.options, old.options) >= 0.5 or (new.numbers == old.numbers and _shared(*words) >= 0.5)


def with_own_answers(questions: Sequence[Traits]) -> set[int]:
    """The places of the questions whose choices and numbers no other question shares."""
    marks = [(each.options, tuple(each.numbers)) for each in questions]
    uses = Counter(marks)
    return {place for place, each in enumerate(questions) if each.options and uses[marks[place]] == 1}


def _near_answers(new: Traits, old: Traits) -> bool:
    answers = (_letter_pairs(" ".join(sorted(each.options))) for each in (new, old))
    return new.kind == old.kind == "numeric" or _shared(*answers) >= 0.5


def _comparable(new: Sequence[Traits], old: Sequence[Traits], pairs: Pairs) -> Iterator[tuple[int, int]]:
    """The pairs worth comparing. They are few enough to keep the work linear, even if every question changed."""
    traits: tuple[Callable[[Traits], Hashable], ...] = (
        attrgetter("text"),
        attrgetter("name"),
        attrgetter("options"),
        lambda each: tuple(each.numbers),
        attrgetter("kind"),
    )
    taken = set(pairs.values())
    for trait in traits:
        places = defaultdict(list)
        for o, each in enumerate(old):
            if o not in taken:
                places[trait(each)].append(o)
        for n, each in enumerate(new):
            if n not in pairs and (near := places.get(trait(each))):
                middle = bisect(near, n)
                yield from ((n, o) for o in near[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS])


def _letter_pairs(text: str) -> frozenset[str]:
    padded = f" {text.casefold()} "
    return frozenset(map(str.__add__, padded, padded[1:]))


def _shared(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)

"""Finds the earlier file that a question bank corrects, and the draft's question for each of its own.

A file's name proves nothing, since two banks may share one and a correction may be saved under another. So it goes by
how much of them is the same.
"""

import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from notions.course.content import Course
from notions.course.question import Question
from notions.formats.doubts import asked
from notions.plain import converter, folded
from server.courses import models
from server.courses.banks.matching import (
    Pairs,
    Traits,
    corrected,
    identical,
    is_beyond_doubt,
    is_reworded,
    namesakes,
    with_own_answers,
)
from server.infra.wording import counted

_CANDIDATES = 4
_NEARLY_ALL = 0.8
_PAIRS_SHOWN = 3
_NUMBERED = re.compile(r"(q|question|item)?\W*\d+")


@dataclass(frozen=True)
class LastImport:
    questions: tuple[tuple[str, Question], ...] = ()  # each one's id in the course, and what the file said
    chapters: dict[str, str] = field(default_factory=dict)  # by folded category
    absent: tuple[str, ...] = ()  # ids that the file's last copy no longer had
    suffixes: tuple[str, ...] = ()  # of its copies; more than one if it has been saved in another format


@dataclass(frozen=True)
class Lineage:
    file: models.BankFile | None = None
    remembered: LastImport = field(default_factory=LastImport)
    ids: dict[int, str] = field(default_factory=dict)  # by place in the new file


def marks_of(questions: Iterable[Question]) -> set[str]:
    texts = (text for each in questions for text in (each.text, " ".join(choice.text for choice in each.choices)))
    return {f"{zlib.crc32(text.encode()):x}" for text in texts}


def found_lineage(course: models.Course, name: str, questions: Sequence[Question], new: Sequence[Traits]) -> Lineage:
    """The earlier file with the most in common, if that is about half of their questions or more."""
    marks, ranked = marks_of(questions), []
    for pk, earlier_name, earlier_marks in course.bank_files.values_list("pk", "name", "marks"):
        shared, same_name = len(marks.intersection(earlier_marks.split())), folded(earlier_name) == folded(name)
        if shared or same_name:
            ranked.append((shared, same_name, pk))
    best, most = Lineage(), (0, False, 0)
    for _, same_name, pk in sorted(ranked, reverse=True)[:_CANDIDATES]:
        size = _size(file := course.bank_files.get(pk=pk))
        if not same_name and 2 * len(new) < size:
            continue  # too few could match, and comparing a large file is slow
        lineage, telling = _compared(file, new, trusted=same_name)
        # Under another name, a few questions drawn from a large bank are a selection, not a correction.
        enough = 2 * telling >= (min if same_name else max)(len(new), size) or telling >= _NEARLY_ALL * size
        if telling and enough and (telling, same_name, -size) > most:
            best, most = lineage, (telling, same_name, -size)
    return best


def given_lineage(file: models.BankFile, new: Sequence[Traits]) -> Lineage:
    return _compared(file, new, trusted=True)[0]


def in_draft(draft: Course, new: Sequence[Traits], settled: Mapping[int, str]) -> dict[int, str]:
    """Matches the questions that no earlier file explains with those already in the draft.

    They must be identical, unless the file is plainly an export of this draft. Other likely pairs are asked about.
    """
    titles, taken = {chapter.id: chapter.title for chapter in draft.chapters}, set(settled.values())
    places = [place for place in range(len(new)) if place not in settled]
    if not places:
        return {}
    left, free = [new[place] for place in places], [each for each in draft.questions if each.id not in taken]
    old = [Traits(replace(each, chapter=titles.get(each.chapter, ""))) for each in free]
    pairs = identical(left, old, ids=[each.id for each in free], anywhere=False)
    by_name = {each.name: o for o, each in enumerate(old)}
    own_names = sum(left[n].name == old[o].name for n, o in pairs.items())
    own_names += sum(new[place].name == folded(id) for place, id in settled.items())
    if 2 * own_names >= len(new):
        paired = set(pairs.values())
        for n, each in enumerate(left):
            o = by_name.get(each.name)
            if n not in pairs and o is not None and o not in paired and _is_corrected(each, old[o]):
                pairs[n] = o
                paired.add(o)
    pairs |= _offered(left, old, pairs)
    return {places[n]: free[o].id for n, o in pairs.items()}


def _offered(new: Sequence[Traits], old: Sequence[Traits], pairs: Pairs) -> Pairs:
    """Asks about the remaining questions that have the id of one in the draft, and about those that look like one."""
    taken = set(pairs.values())
    free = {each.name: o for o, each in enumerate(old) if o not in taken}
    named = {n: free.pop(each.name) for n, each in enumerate(new) if n not in pairs and each.name in free}
    # Many files call their questions Q1, Q2 and so on, so the ids count only if the questions bear them out.
    borne_out = sum(new[n].name == old[o].name for n, o in pairs.items())
    borne_out += sum(is_reworded(new[n], old[o]) for n, o in named.items() if not _NUMBERED.fullmatch(new[n].name))
    is_likely = 2 * borne_out >= len(named) + len(pairs)
    question = (
        f"The course has other questions with {counted(len(named), 'id')} of this file: {_some(new, old, named)}."
    )
    readings = {"pair": "The file corrects them", "apart": "They are different questions: keep both"}
    if named and asked("same-ids", question, readings, "pair" if is_likely else "apart") == "apart":
        named = {}
    alike = {n: o for n, o in corrected(new, old, pairs | named).items() if is_beyond_doubt(new[n], old[o])}
    alike = {n: o for n, o in alike.items() if new[n].content != old[o].content}
    question = f"The course has look-alikes of {counted(len(alike), 'question')}: {_some(new, old, alike)}."
    return named | (alike if alike and asked("look-alikes", question, readings, "apart") == "pair" else {})


def _some(new: Sequence[Traits], old: Sequence[Traits], pairs: Pairs) -> str:
    shown = [f"“{old[o].text[:60]}” beside “{new[n].text[:60]}”" for n, o in islice(pairs.items(), _PAIRS_SHOWN)]
    return "; ".join(shown + ["…"] * (len(pairs) > _PAIRS_SHOWN))


def _size(file: models.BankFile) -> int:
    """How many questions the file had when it was last imported."""
    said = json.loads(file.body)
    return len(said.get("questions", ())) - len(said.get("absent", ()))


def _is_corrected(new: Traits, old: Traits) -> bool:
    return new.category == old.category and bool(corrected([new], [old], {}))


def _compared(file: models.BankFile, new: Sequence[Traits], *, trusted: bool) -> tuple[Lineage, int]:
    """Matches `new` with an earlier file, and counts the sure matches. Unsure ones are kept only if `trusted`."""
    remembered = converter.loads(file.body, LastImport)
    ids, old = [id for id, _ in remembered.questions], [Traits(each) for _, each in remembered.questions]
    pairs: Pairs = identical(new, old, ids=ids)
    telling, distinct = len(pairs), with_own_answers(old)
    for n, o in corrected(new, old, pairs).items():
        sure, likely = is_beyond_doubt(new[n], old[o]), o in distinct and new[n].numbers == old[o].numbers
        telling += sure or (trusted and likely and new[n].key == old[o].key)
        if sure or likely or trusted:
            pairs[n] = o
    if trusted:
        pairs |= namesakes(new, old, pairs)
    return Lineage(file, remembered, {n: ids[o] for n, o in pairs.items()}), telling

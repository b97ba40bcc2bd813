"""Marks sympy's rewritings of an OATutor book's algebraic keys, and slips that sympy finds to differ from them."""

import json
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
from report import Figure, Options, at_least, at_most, note, run

from notions.course.grading import LONGEST_TYPED, mark
from notions.course.question import Choice, Question
from tests.notions.maths.oracle import altered, equivalents, sides_of


def _keys(book: Path, *, of_scaffolds: bool) -> list[str]:
    """The keys of typed answers that have a letter or a root in them."""
    with tarfile.open(book) as archive:
        files = (archive.extractfile(each) for each in archive if re.search(r"/steps/.*\.json$", each.name))
        read = [json.load(file) for file in files if file]
    asked = [each for found in read if isinstance(found, list) == of_scaffolds for each in np.atleast_1d(found)]
    typed = (each.get("stepAnswer") or each.get("hintAnswer") for each in asked if each.get("problemType") == "TextBox")
    return [
        keys[0] for keys in typed if keys and re.search(r"\\sqrt|[a-zA-Z]", re.sub(r"\\(?!sqrt)[a-z]+", "", keys[0]))
    ]


def _measured(name: str, keys: list[str]) -> Iterator[Figure]:
    marks: dict[bool, list[bool]] = {True: [], False: []}
    seconds, known = [], 0
    for key in keys:
        if not (sides := sides_of(key)):
            continue
        known += 1
        question = Question("", "", "expression", "", (Choice(key, correct=True),))
        for is_equivalent, answers in (True, equivalents(sides)), (False, altered(sides)):
            for typed in (each for each in answers if len(each) <= LONGEST_TYPED):
                start = process_time()
                is_right = mark(question, (typed,), "en").verdict == "right"
                seconds.append(process_time() - start)
                marks[is_equivalent].append(is_right)
                if is_right != is_equivalent:
                    note(f"{key}: {typed} is {'right' if is_right else 'not right'}")
    yield Figure(f"{name}: keys with a letter or a root", len(keys))
    yield Figure(f"{name}: those that sympy was given", known)
    yield at_least(f"{name}: % right, of {len(marks[True]):,} equivalent answers", 100 * np.mean(marks[True]), 99.8)
    yield at_most(f"{name}: right, of {len(marks[False]):,} altered answers", sum(marks[False]), 0)
    yield at_most(f"{name}: ms to mark an answer, p99", 1000 * np.percentile(seconds, 99), 2)


def figures(options: Options) -> Iterator[Figure]:
    if book := options.find("oatutor_*.tar.*"):
        for name, of_scaffolds in ("problems", False), ("scaffolds", True):
            yield from _measured(name, _keys(book, of_scaffolds=of_scaffolds)[:: 15 if options.quick else 1])


if __name__ == "__main__":
    run(__doc__, figures)

"""Imports and publishes a whole OATutor book with the command, then gives every key of its release to the marker."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.report import Figure, Options, at_least, at_most, note, run
from notions.authoring.responses import respond
from notions.course.grading import is_correct
from notions.course.question import Question
from notions.course.release import Release


def _cinq(home: str, *arguments: object) -> Any:
    command = [sys.executable, "-m", "server", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(command, env=os.environ | {"CINQ_HOME": home}))


def _is_marked(question: Question) -> bool:
    rng = random.Random(0)
    return all(is_correct(question, respond(question, right, rng), "en") == right for right in (True, False))


def figures(options: Options) -> Iterator[Figure]:
    if not (book := options.find("oatutor_*.tar.*")):
        return
    with TemporaryDirectory() as home:
        began = time.perf_counter()
        imported, published = _cinq(home, "import", book, "--course", "book"), _cinq(home, "publish", "book")
        yield at_most("seconds to import and publish", time.perf_counter() - began, 60)
        parts = {path.name: path for path in Path(home, "files").rglob("*")}
        release = Release(published["digest"], lambda digest: parts[digest].read_bytes())
        asked = [release.question(place) for place in range(len(release.outline.bank))]
    steps = [step.question for question in asked for step in question.steps if step.question]
    for line in (*imported["skipped"], *published["advice"], *(each.id for each in asked if not _is_marked(each))):
        note(str(line))
    count = imported["added"] + len(imported["skipped"])
    yield at_least(f"% of {count:,} parts that are asked and marked", 100 * sum(map(_is_marked, asked)) / count, 97)
    yield Figure(f"% of {len(steps):,} scaffolds that are marked", 100 * sum(map(_is_marked, steps)) / len(steps))


if __name__ == "__main__":
    run(__doc__, figures)

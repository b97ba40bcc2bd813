"""Imports and staff's steps, on a usual input and on one ten times its size. Inputs are generated afresh at each run.

An import is a new process, start-up included. A step is its pages, through Django's test client, and the worker's jobs.
The usual school has 40 chapters, 1,000 questions and 150 simulated students with 50 answers each. It needs Linux.
"""

import json
import os
import random
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import features_files as files
from commands import cost
from report import Figure, Options, at_most, run

Costs = dict[str, tuple[float, float, float]]  # CPU seconds, peak MB, and the slowest page's CPU milliseconds

_MOST_GROWTH, _SLOWEST_PAGE = 12, 200
_IMPORTS = {
    "Markdown notes, 20 chapters": "import notes.md --course notes --read questions=key-words",
    "PDF notes, 20 pages": "import notes.pdf --course pdf",
    "a list of 1,000 terms": "import terms.txt --course terms",
    "an Anki deck of 2,000 cards": "import deck.apkg --course deck",
    "a bank of 1,000 questions": "import bank.gift --course bank",
    "its copy with a fifth corrected": "import corrected.gift --course bank",
    "a file of 3,000 xAPI statements": "import-statements statements.jsonl --source H5P",
}


def compared(costs_at: Callable[[float], Costs]) -> Callable[[Options], Iterator[Figure]]:
    def measure(options: Options) -> Iterator[Figure]:
        usual, large = map(costs_at, (0.2, 2) if options.quick else (1, 10))
        for name, (seconds, _, _) in usual.items():
            more_seconds, megabytes, page = large[name]
            yield Figure(f"{name}: CPU seconds", seconds)
            yield at_most(f"{name}, ten times that: CPU seconds", more_seconds, round(_MOST_GROWTH * seconds, 2))
            yield Figure(f"{name}, ten times that: peak MB", megabytes)
            if page:
                yield at_most(f"{name}, ten times that: slowest page, CPU ms", page, _SLOWEST_PAGE)

    return measure


def imports(scale: float) -> Costs:
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as apart:  # a command's peak memory counts its parent's, so this one stays small
            apart.submit(write_files, Path(folder), scale).result()
        for name, line in _IMPORTS.items():
            before = sum(os.times()[2:4])
            _, megabytes = cost(line, folder)
            costs[name] = sum(os.times()[2:4]) - before, megabytes, 0.0
    return costs


def write_files(folder: Path, scale: float) -> None:
    from big_course import big_course

    from server.run.startup import open_database

    os.environ["CINQ_HOME"] = str(folder / "home")
    os.environ.pop("DATABASE_URL", None)
    open_database()
    from server.courses.exporting import as_file

    rng, course = random.Random(), big_course(int(40 * scale), int(1000 * scale))
    corrected = (replace(q, text=f"{q.text} Find $x$.") if rng.random() < 0.2 else q for q in course.questions)
    said = files.statements(rng, int(3000 * scale), int(150 * scale))
    for name, data in {
        "notes.md": files.markdown_notes(rng, int(20 * scale)),
        "notes.pdf": files.pdf_notes(rng, int(20 * scale)),
        "terms.txt": files.term_list(rng, int(1000 * scale)),
        "deck.apkg": files.anki_deck(rng, int(2000 * scale)),
        "bank.gift": as_file(course, "gift"),
        "corrected.gift": as_file(replace(course, questions=tuple(corrected)), "gift"),
        "statements.jsonl": "\n".join(map(json.dumps, said)).encode(),
    }.items():
        (folder / name).write_bytes(data)


def steps(scale: float) -> Costs:
    with ProcessPoolExecutor(1) as apart:  # a process can open only one school
        return apart.submit(_steps_here, scale).result()


def _steps_here(scale: float) -> Costs:
    from loopback import scratch_home

    with scratch_home():
        from features_steps import School

        School("small", 0.2).take_steps()  # imports the modules and compiles the templates
        return School("big", scale).take_steps()


if __name__ == "__main__":
    run(__doc__, {"imports": compared(imports), "steps": compared(steps)})

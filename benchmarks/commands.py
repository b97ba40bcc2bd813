"""The commands of a term, each as a new process, on a usual simulated school and on one ten times its size.

The usual school has 40 chapters, 1,000 questions, a roster of 30, and 100,000 past answers by 300 students.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from report import Figure, Options, at_most, run

from server.infra.launching import module_command

_MOST_GROWTH = 12
_TERM = """\
add-user head --role admin
import course --course big
publish big
add-class 9A --grade 9 --course big
import-roster roster.csv --class 9A --passwords
add-user tutor --role tutor
enrol 9A tutor
open big
reset-password tutor
reset-code s0
devices s0
revoke s0 --all
import-answers answers.csv --course big
refit big
publish big --models
rollback big
schedule big --every 7
quality big
jobs
export big exported.gift
export-student s0
export-statements statements.jsonl --imported
expire
backup school.zip
restore school.zip
erase-student s0 --yes
inspect exported.gift
recommend course/chapters.csv
calibrate answers.csv
evaluate answers.csv"""


def measure(options: Options) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield at_most(
            "cinq --help, median of 9: ms", 1000 * sorted(cost("--help", folder)[0] for _ in range(9))[4], 200
        )
    usual, large = ([*_term(scale)] for scale in ((0.02, 0.2) if options.quick else (1, 10)))
    for line, (seconds, megabytes), (more_seconds, more_megabytes) in zip(_TERM.split("\n"), usual, large, strict=True):
        yield Figure(f"{line}, usual: seconds", seconds)
        yield at_most(f"{line}, ten times that: seconds", more_seconds, round(_MOST_GROWTH * seconds, 1))
        yield at_most(f"{line}, ten times that: peak MB", more_megabytes, round(_MOST_GROWTH * megabytes))


def _term(scale: float) -> Iterator[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as apart:  # a command's peak memory counts its parent's, so this one stays small
            apart.submit(write_files, Path(folder), scale).result()
        yield from (cost(line, folder) for line in _TERM.split("\n"))


def cost(line: str, folder: str) -> tuple[float, float]:
    """Seconds by the clock, and peak megabytes."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("CINQ_", "DATABASE_URL"))}
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as said:
        command, school = module_command("server", *line.split()), environment | {"CINQ_HOME": f"{folder}/home"}
        process = subprocess.Popen(command, cwd=folder, env=school, stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            said.seek(0)
            raise RuntimeError(f"cinq {line}: {said.read()}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def write_files(folder: Path, scale: float) -> None:
    import numpy as np
    from big_course import big_course

    from notions.formats.folder.writer import folder_files

    questions, students, each = int(1000 * scale), max(100, int(300 * scale)), min(333, int(1000 * scale))
    for name, content in folder_files(big_course(max(7, int(40 * scale)), questions)).items():
        (path := folder / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    roster = (f"Student {number},s{number}\n" for number in range(max(1, int(30 * scale))))
    (folder / "roster.csv").write_text("Name,Username\n" + "".join(roster))
    rng = np.random.default_rng(0)
    student, question = np.repeat(np.arange(students), each), rng.integers(questions, size=students * each)
    margin = rng.normal(size=students)[student] - rng.normal(size=questions)[question]
    correct = rng.random(len(margin)) < 0.25 + 0.75 / (1 + np.exp(-margin))
    rows = (f"s{who},q{what},{int(right)}\n" for who, what, right in zip(student, question, correct, strict=True))
    (folder / "answers.csv").write_text("student,item,correct\n" + "".join(rows))


if __name__ == "__main__":
    run(__doc__, measure)

"""A refit's time and memory in very large schools, and how far two students' floods of answers move it."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from commands import cost, write_files
from report import Figure, Options, at_most, run


def million(options: Options) -> Iterator[Figure]:
    yield from _timed(*((300, 100) if options.quick else (3000, 335)), most_seconds=12)


def thirty_million(options: Options) -> Iterator[Figure]:
    """Needs 6 GB of disk."""
    yield from _timed(*((100, 3000) if options.quick else (10_000, 3000)), most_seconds=None)


def floods(options: Options) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
        yield from apart.submit(_floods, folder, 40 if options.quick else 100).result()


def _timed(students: int, each: int, most_seconds: float | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
        apart.submit(write_files, Path(folder), 10).result()
        for line in "import course --course big", "publish big":
            cost(line, folder)
        apart.submit(_fill, folder, students, each).result()
        seconds, megabytes = cost("refit big", folder)
    name = f"refit of {students:,} students with {each:,} answers each"
    yield at_most(f"{name}: seconds", seconds, most_seconds) if most_seconds else Figure(f"{name}: seconds", seconds)
    yield at_most(f"{name}: peak MB", megabytes, 4000)


def _open(folder: str) -> None:
    from server.run import startup

    os.environ.pop("DATABASE_URL", None)
    os.environ["CINQ_HOME"] = f"{folder}/home"
    startup.open_database()


def _fill(folder: str, students: int, each: int) -> None:
    _open(folder)
    from django.db import connection
    from refit_school import fill

    from server.accounts.models import Origin, User
    from server.accounts.people import student_without_sign_in

    User.objects.bulk_create(student_without_sign_in(f"s{n}", f"S {n}", Origin.SIMULATED) for n in range(students))
    connection.close()
    fill(connection.settings_dict["NAME"], "big", each)


def _floods(folder: str, each: int) -> list[Figure]:
    _open(folder)
    from django.db import transaction
    from refit_floods import BURST, SPREAD, FloodedSchool

    from irt.arrays import Floats
    from server.courses.drafts import find_course
    from server.releases.publishing import publish
    from server.run.demo.school import COURSE, SAMPLE_COURSE, import_course

    import_course(SAMPLE_COURSE, COURSE)
    publish(course := find_course(COURSE))
    school = FloodedSchool(course, each)

    @transaction.atomic
    def mastery(*flood: float) -> Floats:
        if flood:
            school.flood(*flood, judges=(False, False))
        levels = school.refitted_mastery()
        transaction.set_rollback(True)
        return levels

    clean = mastery()
    kinds = {"wrong, in a burst": (BURST, 0), "wrong, over years": (SPREAD, 0), "guessed, over years": (SPREAD, 0.25)}
    moves = {kind: abs(mastery(*flood) - clean) for kind, flood in kinds.items()}
    figures = [
        figure
        for kind, moved in moves.items()
        for figure in (
            at_most(f"2 × 50,000 {kind}: largest move in honest mastery, points", moved.max(), 2),
            Figure(f"2 × 50,000 {kind}: mean move", float(moved.mean())),
        )
    ]
    for name in school.names(False, False):
        school.add_honest(name, each)
    return [*figures, Figure("for scale, two more honest students: largest move", float(abs(mastery() - clean).max()))]


if __name__ == "__main__":
    run(__doc__, {"floods": floods, "million": million, "thirty-million": thirty_million})

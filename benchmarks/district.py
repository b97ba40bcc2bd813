"""A district of simulated students with long histories: its reports after new models, and its pages."""

import os
import subprocess
import time
from collections.abc import Iterator

from django.db import connection, transaction
from loopback import HOST, scratch_home
from report import Figure, Options, at_most, note, run

from server.infra.launching import module_command
from server.run.demo.server_process import ServerProcess
from server.run.serving import free_port

_ANSWERS_EACH, _SIMULATED, _CLASS_SIZE, _WORKERS = 3000, 100, 25, 2
_RENEW = """
from server.insights.warning.renewal import renew_forecasts
from server.insights.reports.renewal import renew_cards
while renew_forecasts.call() or renew_cards.call():
    pass
"""


def measure(options: Options) -> Iterator[Figure]:
    with scratch_home():
        students = 500 if options.quick else 10_000
        yield from found(students)
        yield from renewals(students)
        yield from pages()


def found(students: int) -> Iterator[Figure]:
    """A hundred are simulated, and the rest have copies of their logs, with each class's rows mixed together."""
    from big_school import COURSE, GRADES, BigSchool

    from server.accounts.models import Origin, User
    from server.accounts.people import student_without_sign_in
    from server.assignments.models import Assignment
    from server.assignments.setting import Terms, save
    from server.classes import editing
    from server.courses.drafts import find_course
    from server.fitting.refitting import refit
    from server.insights.reports.models import ReportCard
    from server.insights.warning.models import Forecast
    from server.traces.models import Record, Snapshot

    note("Simulating answers, and refitting")
    BigSchool(_SIMULATED, _SIMULATED * _ANSWERS_EACH)
    refit(course := find_course(COURSE), 0, lambda _: None)
    yield Figure(
        "the first reports, with the warnings' track record: CPU µs an answer",
        1e6 * _renewed()[1] / _SIMULATED / _ANSWERS_EACH,
    )
    note("Copying them")
    with transaction.atomic(), connection.cursor() as cursor:
        for number in range((students - _SIMULATED) // _CLASS_SIZE):
            names = (f"c{number}s{seat}" for seat in range(_CLASS_SIZE))
            own = User.objects.bulk_create(student_without_sign_in(name, name, Origin.SIMULATED) for name in names)
            (made := editing.create(f"group {number}", GRADES[number % len(GRADES)], [course], [])).members.add(*own)
            terms = Terms(chapters=["averages", "circles"], classes=[made], opens=time.time() - 7 * 86_400)
            save(Assignment(course=course, kind="chapters"), terms)
        cursor.execute("PRAGMA cache_size = -2000000")
        for model in Record, Snapshot, ReportCard, Forecast:
            columns = [each.column for each in model._meta.fields if each.name not in ("id", "student")]
            cursor.execute(
                f"""INSERT INTO {model._meta.db_table} (student_id, {", ".join(columns)})
                SELECT copy.id, {", ".join(f"r.{name}" for name in columns)}
                FROM accounts_user copy CROSS JOIN {model._meta.db_table} r
                WHERE copy.id > {_SIMULATED} AND r.student_id = 1 + copy.id % {_SIMULATED}
                ORDER BY copy.id / {_CLASS_SIZE}, (r.number - 1) / 7, copy.id, r.number"""
            )


def renewals(students: int) -> Iterator[Figure]:
    from big_school import COURSE

    from server.courses.drafts import find_course
    from server.insights.warning.models import Forecast
    from server.releases.publishing import publish

    answers = students * _ANSWERS_EACH
    publish(find_course(COURSE), models=True)
    pushed, (seconds, cpu) = time.time(), _renewed()
    assert Forecast.objects.filter(made__gt=pushed).count() == students
    yield at_most("mastery and warnings after new models: CPU µs an answer", 1e6 * cpu / answers, 15)
    yield at_most(f"all {students:,} students, by {_WORKERS} workers: seconds", seconds, 300)


def pages() -> Iterator[Figure]:
    import pages_classes
    import pages_school
    from visitor import Visitor

    from server.accounts.models import Role
    from server.accounts.people import add_user
    from server.classes.enrolment import enrol
    from server.classes.models import SchoolClass

    admin, tutor = (add_user(role, role, "simulated password") for role in (Role.ADMIN, Role.TUTOR))
    for each in (classes := list(SchoolClass.objects.order_by("-pk")[:4])):
        enrol(each, tutor)
    with ServerProcess(free_port(HOST, 0), workers=_WORKERS) as server:
        yield from Visitor(tutor, server.port).time_all("tutor", pages_classes.report_pages(classes[0]))
        yield from pages_school.measure_pages(admin, classes[0], server.port)
        yield from pages_school.measure_year_end(admin, server.port)


def _renewed() -> tuple[float, float]:
    """Seconds, and seconds of CPU."""
    note("Renewing")
    began, spent = time.monotonic(), sum(os.times()[2:4])
    command = module_command("server", "manage", "shell", "--no-imports", "-c", _RENEW)
    assert not any(each.wait() for each in [subprocess.Popen(command) for _ in range(_WORKERS)])
    return time.monotonic() - began, sum(os.times()[2:4]) - spent


if __name__ == "__main__":
    run(__doc__, measure)

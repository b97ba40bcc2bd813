"""Every page, from a real server process, on a large simulated school."""

import os
from collections.abc import Iterator

from loopback import HOST, scratch_home
from report import Figure, Options, note, run

from server.run.demo.server_process import ServerProcess
from server.run.serving import free_port

_ANSWERS_EACH = 400  # in the classes that are timed


def measure(options: Options) -> Iterator[Figure]:
    with scratch_home() as folder:
        import pages_classes
        import pages_play
        import pages_school
        import pages_student
        import pages_studio
        from big_school import BigSchool

        from server.accounts.models import Role
        from server.accounts.people import add_user

        admin = add_user("head", Role.ADMIN, "simulated password")

        with ServerProcess(free_port(HOST, 0), workers=min(os.cpu_count() or 1, 4)) as server:
            sizes, other_classes = ((30, 10), 20) if options.quick else ((300, 30), 400)
            note("Storing simulated answers")
            school = BigSchool(sum(sizes), _ANSWERS_EACH * sum(sizes))
            classes = pages_classes.set_up(school, sizes)
            pages_school.grow(school, other_classes)
            yield from pages_classes.measure(school, classes, server.port)
            yield from pages_school.measure_pages(admin, classes[0], server.port)
            yield from pages_play.measure(school, server.port, options.quick)
            yield from pages_student.measure(school, server.port, options.quick)
            yield from pages_studio.measure(admin, server.port, folder, options.quick)
            yield from pages_school.measure_upkeep(folder)
            yield from pages_school.measure_year_end(admin, server.port)


if __name__ == "__main__":
    run(__doc__, measure)

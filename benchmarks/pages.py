"""Every page, from a real server process, on a large simulated school."""

import os
from collections.abc import Iterator

from loopback import HOST, scratch_home
from report import Figure, Options, note, run

from server.demo.server_process import ServerProcess
from server.serving import free_port


def measure(options: Options) -> Iterator[Figure]:
    with scratch_home() as folder:
        import pages_classes
        import pages_play
        import pages_studio
        from big_school import BigSchool

        from server.accounts.models import Role
        from server.accounts.people import add_user

        admin = add_user("head", Role.ADMIN, "simulated password")

        with ServerProcess(free_port(HOST, 0), workers=min(os.cpu_count() or 1, 4)) as server:
            students, answers, class_size = (150, 30_000, 30) if options.quick else (1500, 1_000_000, 300)
            note(f"Storing {answers:,} simulated answers")
            school = BigSchool(students, answers)
            yield from pages_classes.measure(school, admin, server.port, class_size)
            yield from pages_play.measure(school, server.port, options.quick)
            yield from pages_studio.measure(admin, server.port, folder, options.quick)


if __name__ == "__main__":
    run(__doc__, measure)

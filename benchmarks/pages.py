"""Every page, from a real server process, on a large simulated school."""

import os
from collections.abc import Iterator

from loopback import HOST, scratch_home
from report import Figure, Options, run

from server.demo.server_process import ServerProcess
from server.serving import free_port


def measure(options: Options) -> Iterator[Figure]:
    with scratch_home() as folder:
        import pages_studio

        with ServerProcess(free_port(HOST, 0), workers=min(os.cpu_count() or 1, 4)) as server:
            yield from pages_studio.measure(server.port, folder, options.quick)


if __name__ == "__main__":
    run(__doc__, measure)

"""The `cinq` command. Each command imports what it needs as it runs, so that `--help` is instant."""

import click

from server.cli import (
    banks,
    courses,
    devices,
    evaluation,
    files,
    importing,
    jobs,
    joining,
    keeping,
    people,
    quality,
    rosters,
    running,
    statements,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="cinq")
def main() -> None:
    """Offline-first micro-learning. The server's state lives in the folder that CINQ_HOME names."""


_FOR_A_SCHOOL = (running, importing, courses, quality, jobs, people, rosters, devices, joining, keeping, statements)
for module in (*_FOR_A_SCHOOL, files, banks, evaluation):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)

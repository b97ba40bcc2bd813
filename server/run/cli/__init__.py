"""The `cinq` command. Each command imports what it needs as it runs, so that `--help` is instant."""

import click

from server.run.cli import (
    advising,
    banks,
    calibration,
    classes,
    devices,
    evaluation,
    importing,
    lifecycle,
    marking,
    monitoring,
    people,
    ranking,
    releases,
    running,
    statements,
)

_SECTIONS = {
    "Running": [running, monitoring],
    "People and classes": [people, classes, devices],
    "Courses and their models": [importing, statements, releases],
    "Keeping and erasing": [lifecycle],
    "On files, with no database": [banks, marking, ranking, advising, calibration, evaluation],
}
_COMMANDS = {
    heading: [each for module in modules for each in vars(module).values() if isinstance(each, click.Command)]
    for heading, modules in _SECTIONS.items()
}


class _BySection(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(limit=200)) for each in commands])


@click.group(
    cls=_BySection,
    commands=[command for commands in _COMMANDS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="cinq")
def main() -> None:
    """Offline-first micro-learning. The server's state lives in the folder that CINQ_HOME names.

    To look around, run `cinq demo`. To start a school, run `cinq add-user NAME --role admin`, then `cinq serve`.
    """

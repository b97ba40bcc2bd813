"""The command that writes xAPI statements to a file."""

from pathlib import Path

import click

from server.cli.command import Outcome, counted, progress, reporting


@reporting("export-statements")
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--course", help="Only this course.")
@click.option("--typed", is_flag=True, help="Include typed answers, which may hold a name.")
@click.option("--imported", is_flag=True, help="Include answers that came from a file.")
@click.option("--simulated", is_flag=True, help="Include simulated students.")
def export_statements(path: Path, course: str | None, typed: bool, imported: bool, simulated: bool) -> Outcome:
    """Write answers and finished sittings to a new file, as xAPI statements, one to a line."""
    from server.courses.drafts import find_course
    from server.xapi.file import write_file
    from server.xapi.statements import Scope

    slug = find_course(course).slug if course else None
    count = write_file(path.absolute(), Scope(typed, imported, simulated), slug, progress)
    words = f"Wrote {counted(count, 'statement')} to {path}."
    if not (imported and simulated):
        words += " Imported answers need --imported, and simulated students --simulated."
    return {"path": str(path.absolute()), "statements": count}, words

"""Commands for what is kept and what is not: backups, exports, erasure and expiry."""

import os
from pathlib import Path

import click

from server.infra.wording import counted
from server.run.cli.command import FILE, Command, Outcome, progress, reporting, school_time

_NOT_SCRUBBED = "A long read kept the old pages in the database's files. `cinq expire` clears them, as does each night."


@reporting("backup")
@click.argument("path", type=click.Path(path_type=Path), required=False)
def backup(path: Path | None) -> Outcome:
    """Write the whole school to one file. The server may be running.

    PATH is a new file or a folder. By default it is the folder of the nightly backups.
    """
    from server.lifecycle.backups.making import back_up, backups_folder, new_name

    path = (path or backups_folder()).absolute()
    written = back_up(new_name(path, "cinq") if path.is_dir() else path)
    size = written.stat().st_size
    words = f"Wrote {written} ({size / 1e6:.1f} MB). It holds students' data and the server's keys: keep it private."
    return {"path": str(written), "bytes": size}, words


@reporting("restore", database=False)
@click.argument("path", type=FILE)
def restore(path: Path) -> Outcome:
    """Go back to a backup. What it replaces is kept."""
    from server.run.startup import set_up_django

    set_up_django()
    from server.lifecycle.backups import restoring

    progress(f"Checking and restoring {path}")
    done = restoring.restore(path)
    return done, (
        f"Restored the backup of {school_time(done.made)}, less {counted(done.removed.students, 'erased student')} "
        f"and {counted(done.removed.records, 'expired record')}.\n"
        f"What it replaced is in {done.kept}.\nStart the server, and phones will send back the answers that it lacks.\n"
        "Add any newer students again, with the same username and name: their phones still hold their work."
    )


@click.command("export-student", cls=Command)
@click.argument("username")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="A new file, for its owner's eyes alone.")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def export_student(username: str, out: Path | None) -> None:
    """Print everything that is held on a student, as JSON."""
    from server.run.startup import open_database

    open_database()
    from server.lifecycle.privacy.erasure import find_student
    from server.lifecycle.privacy.export import export_file

    data = export_file(find_student(username))
    if out:
        with open(out, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(data)
    else:
        click.echo(data, nl=False)


@reporting("erase-student")
@click.argument("username")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase_student(username: str, yes: bool) -> Outcome:
    """Delete a student and all their work, here and on their devices. No backup brings them back."""
    from server.integrations.xapi.store_settings import name_in_store
    from server.lifecycle.privacy import erasure
    from server.lifecycle.privacy.scrubbing import scrub

    student = erasure.find_student(username)
    records, namesakes = student.records.count(), erasure.namesakes(student)
    whom = f"{student.name} ({student.username}) and {counted(records, 'record')}"
    if not yes:
        click.confirm(f"Erase {whom}? This cannot be undone", abort=True, err=True)
    pseudonym = name_in_store(student)
    erasure.erase(student)
    scrubbed = scrub()
    lines = [f"Erased {whom}. Their devices will follow when they next reach the server."]
    lines += [f"An answers file also made {name}. If that is the same child, erase it too." for name in namesakes]
    lines += [f"The record store keeps their statements. Ask it to delete the account {pseudonym}."] * bool(pseudonym)
    lines += [] if scrubbed else [_NOT_SCRUBBED]
    outcome = {"username": student.username, "records": records, "namesakes": namesakes, "scrubbed": scrubbed}
    return outcome, "\n".join(lines)


@reporting("expire")
def expire() -> Outcome:
    """Delete the records that are past the retention period, as happens each night."""
    from server.lifecycle.privacy.sweeping import sweep

    done = sweep()
    words = f"Deleted {counted(done.records, 'record')} and {counted(done.refused, 'refused record')}."
    return done, words if done.scrubbed else f"{words}\n{_NOT_SCRUBBED}"


@reporting("export-statements")
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--course", help="Only this course.")
@click.option("--typed", is_flag=True, help="Include typed answers, which may hold a name.")
@click.option("--imported", is_flag=True, help="Include answers that came from a file.")
@click.option("--simulated", is_flag=True, help="Include simulated students.")
def export_statements(path: Path, course: str | None, typed: bool, imported: bool, simulated: bool) -> Outcome:
    """Write answers and finished sittings to a new file, as xAPI statements, one to a line."""
    from server.courses.drafts import find_course
    from server.integrations.xapi.reading import write_file
    from server.integrations.xapi.statements import Scope

    slug = find_course(course).slug if course else None
    count = write_file(path.absolute(), Scope(typed, imported, simulated), slug, progress)
    words = f"Wrote {counted(count, 'statement')} to {path}."
    if not (imported and simulated):
        words += " Imported answers need --imported, and simulated students --simulated."
    return {"path": str(path.absolute()), "statements": count}, words

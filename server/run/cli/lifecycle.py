"""Commands for what is kept and what is not: backups, exports, erasure and expiry."""

import os
import time
from pathlib import Path

import click

from server.infra.wording import counted
from server.run.cli.command import FILE, Command, Outcome, progress, reporting, school_time

_NOT_SCRUBBED = "A long read kept the old pages in the database's files. `cinq expire` clears them, as does each night."
_NO_LISTS = (
    "No lists-… folder of this school was beside the backup. If a student was erased after it was made, "
    "put that folder there and restore again, or erase them again."
)


@reporting("backup")
@click.argument("path", type=click.Path(path_type=Path), required=False)
def backup(path: Path | None) -> Outcome:
    """Write the whole school to one file. The server may be running.

    PATH is a new file or a folder. By default it is the folder of the nightly backups.
    """
    from server.accounts import ledger
    from server.lifecycle.backups import disks, encryption
    from server.lifecycle.backups.making import back_up, backups_folder, new_name

    ledger.hide_plain_entries()
    path = (path or backups_folder()).absolute()
    written = back_up(new_name(path, "cinq") if path.is_dir() else path)
    size, encrypted, same_disk = written.stat().st_size, encryption.is_on(), disks.is_the_datas_own(written)
    words = f"Wrote {written} ({size / 1e6:.1f} MB). "
    if encrypted:
        words += "It is encrypted: restoring it takes the secret key."
    else:
        words += "It is not encrypted, and holds students' data and the server's keys: keep it private."
    if same_disk:
        words += "\nIt is on the same disk as the data, so one failure would take both. Copy it to another machine."
    return {"path": str(written), "bytes": size, "encrypted": encrypted, "same_disk": same_disk}, words


@reporting("backup-key", database=False)
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
def backup_key(path: Path) -> Outcome:
    """Make a key for encrypted backups. Its secret half goes in the new file PATH."""
    from server.lifecycle.backups.encryption import new_identity

    public = new_identity(path := path.absolute())
    return {"path": str(path), "public_key": public}, (
        f"Set CINQ_BACKUP_KEY={public} for every server, worker and command.\n"
        f"Keep {path} away from the server, in two places. Without it, no such backup can be restored."
    )


@reporting("restore", database=False)
@click.argument("path", type=FILE)
@click.option("--drop-later-work", is_flag=True, help="Carry over nothing but changed passwords and revoked access.")
@click.option("--identity", type=FILE, help="The file with the secret key of an encrypted backup.")
def restore(path: Path, drop_later_work: bool, identity: Path | None) -> Outcome:
    """Go back to a backup. Work done since is carried over, and what it replaces is kept."""
    from server.run.startup import set_up_django

    set_up_django()
    from server.infra.storage.shared_home import in_a_bucket
    from server.lifecycle.backups import restoring

    progress(f"Checking and restoring {path}")
    done = restoring.restore(path, with_later_work=not drop_later_work, identity=identity)
    gone = (done.removed.students, "erased student"), (done.removed.records, "expired record")
    less = " and ".join(counted(*each) for each in gone if each[0])
    lines = [
        f"Restored the backup of {school_time(done.made)}{less and f', less {less}'}.",
        f"What it replaced is in {done.kept}.",
    ]
    if (carried := done.carried) and not drop_later_work:
        counts = (carried.records, "record"), (carried.people, "account"), (carried.assignments, "assignment")
        newer = "".join(f"{counted(*each)}, " for each in counts if each[0])
        lines.append(f"Carried over what changed since then: {newer}classes, passwords and access.")
        lines += [f"Not kept{name and f', in {name}'}: {'; '.join(lost)}." for name, lost in carried.not_kept.items()]
    else:
        lines += [
            "Work done since then on the server's own pages is missing. Phones and the web app will send theirs again.",
            "Add any newer students again, with the same username and name: their phones still hold their work.",
            *["Passwords and access are as they were then: check the staff."] * (not carried),
            *[_NO_LISTS] * (not carried and not done.lists and not in_a_bucket()),
        ]
    return done, "\n".join(lines)


@reporting("move-to-postgresql", database=False)
def move_to_postgresql() -> Outcome:
    """Move the school from SQLite into the empty database that DATABASE_URL names."""
    from server.run.startup import set_up_django

    set_up_django()
    from server.lifecycle import to_postgresql

    moved, source = to_postgresql.move_to_postgresql(progress), to_postgresql.source_path()
    people, records, kept = moved.rows["accounts_user"], moved.rows["traces_record"], moved.backup and str(moved.backup)
    way_back = f" To go back, unset DATABASE_URL and restore {kept}." if kept else ""
    counts = {"accounts": people, "records": records, "rows": sum(moved.rows.values())}
    return counts | {"source": str(source), "backup": kept}, (
        f"Moved the school, with {counted(people, 'account')} and {counted(records, 'record')}. "
        "Keep DATABASE_URL set from now on, and run `cinq backup`: earlier backups restore only into SQLite.\n"
        f"{source} is deleted, since no erasure would reach it.{way_back}"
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
    from server.lifecycle.privacy.vacuum import scrub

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
@click.option("--trust-clock", is_flag=True, help="The date is right, although it is days after the last one seen.")
def expire(trust_clock: bool) -> Outcome:
    """Delete the records that are past the retention period, as happens each night."""
    from server.infra import clock
    from server.lifecycle.privacy.sweeping import sweep

    if trust_clock:
        clock.trust(time.time())
    done = sweep()
    words = f"Deleted {counted(done.records, 'record')} and {counted(done.refused, 'refused record')}."
    if clock.is_doubted(time.time()):
        words += " The clock has jumped ahead, so it went by the last date seen. If it is right, add --trust-clock."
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

"""The command that fills a class from a file."""

import secrets
from pathlib import Path

import click

from server.cli.command import FILE, Outcome, reporting


@reporting("import-roster")
@click.argument("file", type=FILE)
@click.option("--class", "class_name", required=True, help="The class to fill.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--passwords", is_flag=True, help="Make and print a password for each listed student who has none.")
def import_roster(file: Path, class_name: str, dry_run: bool, passwords: bool) -> Outcome:
    """Add the students of a CSV file or a workbook to a class."""
    from dataclasses import asdict

    from notions.formats.roster_file import read_roster
    from server.classes import first_passwords, roster
    from server.classes.enrolment import find_class
    from server.classes.keeping import all_students

    school_class = find_class(class_name)
    entries = read_roster(file, school_class.name)
    plan = (roster.plan if dry_run else roster.apply)(school_class, entries, all_students())
    made: dict[str, str] = {}
    if passwords and not dry_run:
        listed = school_class.students.filter(username__in=[line.username for line in plan.lines])
        lacking = first_passwords.at_stage(listed, first_passwords.NEEDS_CARD)
        made = first_passwords.give_passwords(lacking, secrets.token_hex())
    rows = [
        f"{line.change:8} {line.username:26} {made.get(line.username, ''):{15 if made else 1}}{line.name}  {line.note}"
        for line in plan.lines
    ]
    students = [asdict(line) | {"password": made.get(line.username)} for line in plan.lines]
    words = "\n".join([*map(str.rstrip, rows), "Nothing was changed." if dry_run else plan.outcome])
    return {"students": students, "unlisted": plan.unlisted}, words

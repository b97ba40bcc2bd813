"""Commands for classes, and for who takes a course."""

import secrets
from dataclasses import asdict
from pathlib import Path

import click

from server.infra.wording import counted
from server.run.cli.command import FILE, GRADE, Outcome, reporting
from server.run.cli.doubts import naming_doubts


@reporting("add-class")
@click.argument("name")
@click.option("--grade", type=GRADE, required=True)
@click.option("--course", "courses", multiple=True, help="A course that the class takes.")
def add_class(name: str, grade: int, courses: tuple[str, ...]) -> Outcome:
    """Make a class, or add courses to one."""
    from server.classes import enrolment
    from server.courses.drafts import find_course

    done = enrolment.add_class(name, grade, [find_course(course) for course in courses])
    slugs = sorted(done.courses.values_list("slug", flat=True))
    words = f"{done.name} is in grade {grade} and takes {', '.join(slugs) or 'no course yet'}."
    return {"class": done.name, "grade": grade, "courses": slugs}, words


@reporting("import-roster")
@click.argument("file", type=FILE)
@click.option("--class", "class_name", required=True, help="The class to fill.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--passwords", is_flag=True, help="Make and print a password for each listed student who has none.")
@naming_doubts
def import_roster(file: Path, class_name: str, dry_run: bool, passwords: bool) -> Outcome:
    """Add the students of a CSV file or a workbook to a class."""
    from notions.formats.tables.roster_file import read_roster
    from server.classes import first_passwords, roster
    from server.classes.editing import all_students
    from server.classes.enrolment import find_class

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


@reporting("enrol")
@click.argument("school_class", metavar="CLASS")
@click.argument("usernames", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Take them out of it. Their answers stay.")
def enrol(school_class: str, usernames: tuple[str, ...], undo: bool) -> Outcome:
    """Put students or tutors in a class."""
    from server.accounts.people import find_user
    from server.classes import enrolment

    row, users = enrolment.find_class(school_class), [find_user(username) for username in usernames]
    if undo:
        enrolment.take_out(row, *users)
    else:
        enrolment.enrol(row, *users)
    members = row.members.count()
    return {"class": row.name, "members": members}, f"{row.name} has {counted(members, 'member')}."


@reporting("open")
@click.argument("course")
@click.option("--undo", is_flag=True, help="Keep it to its classes again.")
def open_(course: str, undo: bool) -> Outcome:
    """Let every student take a course, in a class or not."""
    from server.classes.enrolment import set_open
    from server.courses.drafts import find_course

    row = find_course(course)
    set_open(row, not undo)
    whom = "its classes only" if undo else "every student"
    return {"course": row.slug, "open": row.open}, f"{row.slug} is open to {whom}."

"""What every command shares: `--json`, progress, and one clear message on failure."""

import json
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from notions.course.content import GRADES
from notions.errors import Refused

PATH = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
GRADE = click.IntRange(GRADES[0], GRADES[-1])

Outcome = tuple[object, str]  # for programs, and for people


class Command(click.Command):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has had enough
        except Exception as error:
            if message := _explained(error):
                raise click.ClickException(message) from error
            raise


def _explained(error: Exception) -> str | None:
    """A message for an error that the user can fix. None for a bug, which keeps its traceback."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, OperationalError

    if isinstance(error, Refused | OSError | ImproperlyConfigured):
        return str(error)
    if isinstance(error, UnicodeEncodeError):
        return f"{error.object[:80]!a} cannot be written as {error.encoding}. Check the terminal's encoding."
    if type(error) in (DatabaseError, OperationalError):
        return f"The database cannot be used: {error}. Check CINQ_HOME and DATABASE_URL."
    return None


def reporting(name: str, *, database: bool = True) -> Callable[[Callable[..., Outcome]], click.Command]:
    """Makes a command of a function that returns (value, words). `--json` prints the value; else the words."""

    def decorate(work: Callable[..., Outcome]) -> click.Command:
        @click.command(name, cls=Command)
        @click.option("--json", "as_json", is_flag=True, help="Print one JSON value and nothing else.")
        @wraps(work)
        def command(as_json: bool, **arguments: Any) -> None:
            if database:
                from server.run.startup import open_database

                open_database()
            value, words = work(**arguments)
            if database and not arguments.get("dry_run"):
                from server.accounts import journal

                journal.note(None, f"cinq {name}", course=str(arguments.get("course") or "").lower()[:50])
            click.echo(json.dumps(value, default=asdict, allow_nan=False) if as_json else words)

        return command

    return decorate


def progress(step: str) -> None:
    click.echo(f"{step}…", err=True)


def school_time(iso: str) -> str:
    from server.web.templatetags.school_time import moment

    return moment(datetime.fromisoformat(iso).timestamp())

"""What every command shares: `--json`, progress, and one clear message on failure."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from pathlib import Path
from typing import Any

import click

from notions.errors import Refused

PATH = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

Outcome = tuple[object, str]  # for programs, and for people


class Command(click.Command):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (Refused, PermissionError, NotADirectoryError, FileExistsError) as error:
            raise click.ClickException(str(error)) from error


def reporting(name: str, *, database: bool = True) -> Callable[[Callable[..., Outcome]], click.Command]:
    """A command that returns its outcome twice, of which `--json` picks one to print."""

    def decorate(work: Callable[..., Outcome]) -> click.Command:
        @click.command(name, cls=Command)
        @click.option("--json", "as_json", is_flag=True, help="Print one JSON value and nothing else.")
        @wraps(work)
        def command(as_json: bool, **arguments: Any) -> None:
            if database:
                from server.startup import open_database

                open_database()
            value, words = work(**arguments)
            click.echo(json.dumps(value, default=asdict, allow_nan=False) if as_json else words)

        return command

    return decorate


def progress(step: str) -> None:
    click.echo(f"{step}…", err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

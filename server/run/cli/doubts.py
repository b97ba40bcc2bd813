"""For a command that reads someone's file: it names what the file leaves in doubt, and takes answers with `--read`."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import wraps
from typing import Any

import click

from notions.formats.doubts import Doubt, answers_in, doubting
from notions.formats.faults import BadFile
from server.run.cli.command import Outcome

_MOST_READINGS = 12


def naming_doubts(work: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """The command's value, a dictionary or a dataclass, gains the key `doubts`."""

    @click.option("--read", multiple=True, metavar="NAME=ANSWER", help="Answer a doubt that the command has named.")
    @wraps(work)
    def asking(read: tuple[str, ...], **arguments: Any) -> Outcome:
        with doubting(answers := answers_in(read)) as doubts:
            try:
                value: Any
                value, words = work(**arguments)
            except BadFile as error:
                raise BadFile(*error.faults, *_lines(doubts.met)) from None
        unused = [f"Nothing in the file asks “{name}”." for name in answers.keys() - {each.name for each in doubts.met}]
        plain = value if isinstance(value, dict) else asdict(value)
        return plain | {"doubts": doubts.met}, "\n".join([words, *_lines(doubts.met), *unused])

    return asking


def _lines(doubts: Sequence[Doubt]) -> Iterator[str]:
    for doubt in (each for each in doubts if not each.is_answered):
        taken = f"Taken: {doubt.taken_words}." if doubt.taken else "It needs an answer."
        yield f"{'Option' if doubt.is_option else 'In doubt'}: {doubt.question} {taken}"
        others = [(answer, words) for answer, words in doubt.readings if answer != doubt.taken]
        yield from (
            f"  --read {shlex.quote(f'{doubt.name}={answer}')}  {words}" for answer, words in others[:_MOST_READINGS]
        )
        yield from [f"  …and {len(others) - _MOST_READINGS:,} more."] * (len(others) > _MOST_READINGS)

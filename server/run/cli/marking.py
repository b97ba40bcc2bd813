"""Trying how typed answers are marked, with no database."""

from pathlib import Path

import click

from notions.errors import Refused
from server.run.cli.command import Outcome, reporting


@reporting("mark", database=False)
@click.argument("typed", metavar="CASES.csv | TYPED")
@click.option("--key", help="The right answer. With it, the argument is what a student typed.")
@click.option("--kind", default="expression", show_default=True, help="expression, numeric or short.")
@click.option("--question", default="", help="Its text, so that copying it back is noticed.")
@click.option("--form", default="", help="Such as factorised, expanded, 'lowest terms', 'standard form' or '3 sf'.")
@click.option("--unit", default="", help="Of a numeric key.")
@click.option("--unit-required", is_flag=True)
@click.option("--tolerance", default="", help="Of a numeric key.")
@click.option("--case/--no-case", default=None, help="Whether capitals count. By default, where the key shows it.")
@click.option("--language", default="en", show_default=True, help="The course's, which decides what 1,500 means.")
def mark(typed: str, key: str | None, **options: str | bool | None) -> Outcome:
    """Mark one typed answer, or each row of a table with the columns kind, key and typed."""
    from notions.formats.tables.marking_cases import marked_case, marked_cases

    given = {name: str(value) for name, value in options.items() if value is not None}
    if key is not None:
        marks = [marked_case(given | {"key": key, "typed": typed})]
    elif Path(typed[:1000]).suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        marks = marked_cases(Path(typed), given)
    else:
        raise Refused("Name a table of cases, such as cases.csv, or give the right answer with --key.")
    lines = [f"{each.verdict}: {each.why}" if each.why else each.verdict for each in marks]
    return [{"verdict": each.verdict} | ({"why": each.why} if each.why else {}) for each in marks], "\n".join(lines)


mark.context_settings["ignore_unknown_options"] = True  # an answer may begin with a minus

"""Bringing in what students did in other tools."""

import time
from pathlib import Path

import click

from server.run.cli.command import FILE, Outcome, reporting


@reporting("import-statements")
@click.argument("path", type=FILE)
@click.option("--source", required=True, help="The tool's name, which students and tutors see. A new one is added.")
def import_statements(path: Path, source: str) -> Outcome:
    """Take in another tool's xAPI statements, from a file of JSON or JSON lines."""
    from notions.errors import Refused
    from server.integrations.incoming import counting, files, sources
    from server.integrations.incoming.models import WAITING_DAYS, Source

    known = Source.objects.filter(name__iexact=source.strip()).first()
    row = known or sources.add(source)
    try:
        with path.open("rb") as file:
            loaded = files.load(row, file, time.time())
    except Refused:
        if not known:
            sources.remove(row)
        raise
    counting.count_all()
    waiting = row.statements.standing().count() - row.statements.counting().count()
    counts = loaded.counts | {"unreadable": loaded.unreadable}
    lines = [f"{row.name}: " + ", ".join(f"{name} {count:,}" for name, count in counts.items() if count) + "."]
    lines += loaded.faults
    if waiting:
        lines.append(f"Answers that do not count yet: {waiting:,}. Map them under School → Other tools.")
        lines.append(f"Those of people who are not matched with a student are deleted after {WAITING_DAYS} days.")
    return {"source": row.name, **counts, "faults": loaded.faults, "waiting": waiting}, "\n".join(lines)

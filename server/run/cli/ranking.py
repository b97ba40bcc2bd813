"""Ranking the chapters of a table, with no database."""

from difflib import get_close_matches
from pathlib import Path

import click

from notions.errors import Refused
from server.infra.wording import counted
from server.run.cli.command import FILE, Outcome, reporting

_SHOWN = 3


@reporting("recommend", database=False)
@click.argument("chapters", type=FILE)
@click.option("--chapter", help="Only after this chapter.")
@click.option("--strategy", type=click.Choice(["revision", "continuation", "deepening"], case_sensitive=False))
def recommend(chapters: Path, chapter: str | None, strategy: str | None) -> Outcome:
    """Rank what to study after each chapter of a chapter table."""
    from irt.strategy import Strategy
    from notions.course.graph import NotionGraph
    from notions.formats.folder.chapter_table import read_chapters
    from notions.plain import folded

    table = read_chapters(chapters)
    sources = [source for source in table if chapter is None or folded(source.id) == folded(chapter)]
    if not sources:
        alike = get_close_matches(chapter or "", [source.id for source in table])
        hint = f"Did you mean {' or '.join(alike)}?" if alike else "Leave out --chapter to see them all."
        raise Refused(f"{chapters} has no chapter “{chapter}”. {hint}")
    graph = NotionGraph(table)
    rankings, lines = [], []
    for source in sources:
        lines.append(f"{source.id}  {source.title} (grade {source.grade})")
        for each in [Strategy(strategy)] if strategy else Strategy:
            ranked = graph.rank(source, each)
            scored = [{"chapter": c.chapter.id, "score": c.score, "notions": c.notions} for c in ranked]
            rankings.append({"chapter": source.id, "strategy": each, "ranked": scored})
            shown = ranked if chapter else ranked[:_SHOWN]
            lines.append(f"  {each}: {counted(len(ranked), 'candidate')}")
            lines += [
                f"    {c.score:.3f}  {c.chapter.id} (grade {c.chapter.grade}): {', '.join(c.notions)}" for c in shown
            ]
    return rankings, "\n".join(lines)

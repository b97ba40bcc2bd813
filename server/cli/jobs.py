"""Commands for work in the background: the worker, its jobs and the refit schedule."""

from typing import TYPE_CHECKING

import click

from server.cli.command import Command, Outcome, counted, reporting

if TYPE_CHECKING:
    from server.jobs.listing import Listed


@click.command(cls=Command)
@click.option("--once", is_flag=True, help="Do what is due or queued now, then exit.")
@click.option("--parent", type=int, hidden=True)
def worker(once: bool, parent: int | None) -> None:
    """Run refits and nightly work. `cinq serve` has a worker of its own."""
    from server.jobs.worker import work

    work(lambda news: click.echo(news, err=True), once=once, parent=parent)


@reporting("jobs")
@click.option("--last", type=click.IntRange(1, 10_000), default=20, show_default=True, help="How many to list.")
def jobs(last: int) -> Outcome:
    """List refits and nightly work, with their progress and failures."""
    from server.jobs.listing import recent_jobs

    found = recent_jobs(last)
    width = max((len(job.name) for job in found), default=0)
    lines = [f"{job.id:>5}  {job.queued}  {job.name:<{width}}  {job.state:<7}  {_news(job)}".rstrip() for job in found]
    return found, "\n".join(lines) or "There have been no jobs yet."


@reporting("schedule")
@click.argument("course")
@click.option("--every", type=click.IntRange(1, 90), metavar="NIGHTS", help="1 is every night, 7 once a week.")
@click.option("--off", is_flag=True, help="Refit only on demand.")
def schedule(course: str, every: int | None, off: bool) -> Outcome:
    """Show or set how often a course is refitted, and published if better."""
    from server.courses.drafts import find_course
    from server.jobs.refits import scheduled_nights, set_schedule

    if every and off:
        raise click.UsageError("Give --every or --off, not both.")
    row = find_course(course)
    if off or every:
        set_schedule(row, every)
    nights = scheduled_nights(row)
    when = f"every {counted(nights, 'night')}, and better models are published" if nights else "only on demand"
    return {"course": row.slug, "every": nights}, f"{row.slug} is refitted {when.replace('every 1 ', 'every ')}."


def _news(job: "Listed") -> str:
    if job.state == "waiting":
        return "for a worker: `cinq serve` or `cinq worker`"
    if job.state == "failed" and job.step:
        return f"{job.step}: {job.outcome}"
    return f"{job.step}…" if job.state == "running" and job.step else job.outcome

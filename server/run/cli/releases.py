"""Commands that move a course round the loop: publish, refit, roll back, and look after the results."""

import time
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from server.infra.wording import counted
from server.run.cli.command import Outcome, progress, reporting, school_time
from server.run.cli.evaluation import score_table

_COUNTING = 0.2  # seconds that a command spends on answers; a longer count goes on in the studio, or at night
_IMPOSSIBLE = {"too_fast": "more answers than time allows", "too_wrong": "far fewer right than blind guessing gives"}

if TYPE_CHECKING:
    from server.fitting.refitting import Refit
    from server.infra.jobs.listing import Listed
    from server.releases.publishing import Published


@reporting("publish")
@click.argument("course")
@click.option("--content", is_flag=True, help="Publish the draft.")
@click.option("--models", is_flag=True, help="Publish the last refit.")
@click.option("--unseal", is_flag=True, help="Send phones the keys of questions that were sealed until now.")
def publish(course: str, content: bool, models: bool, unseal: bool) -> Outcome:
    """Push the draft or the last refit to phones."""
    from server.courses.drafts import find_course
    from server.insights.quality import used_up
    from server.releases import publishing

    row = find_course(course)
    progress("Building the release")
    used_up.count(row, time.time(), _COUNTING)
    done = publishing.publish(row, content=content, models=models, unseal=unseal)
    return done, _release_words(done)


@reporting("refit")
@click.argument("course")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--background", is_flag=True, help="Leave it to a worker, and return at once.")
def refit(course: str, seed: int, background: bool) -> Outcome:
    """Fit new models, and compare them with the live ones."""
    from server.courses.drafts import find_course
    from server.fitting import jobs as refits
    from server.fitting.left_out import left_out_of
    from server.infra.jobs import listing

    if background:
        job = listing.listed(refits.queue_refit(find_course(course), seed))
        return job, f"Queued as job {job.id}. `cinq jobs` shows how it goes."
    done = refits.refit_here(row := find_course(course), seed, progress)
    left_out = [{"student": who.username, "reason": why} for who, why in left_out_of(row.candidates.latest("pk"))]
    lines = [f"Left out {each['student']}: {_IMPOSSIBLE[each['reason']]}." for each in left_out]
    return asdict(done) | {"left_out": left_out}, "\n".join([*lines, _refit_words(done)])


@reporting("rollback")
@click.argument("course")
@click.option("--keep-schedule", is_flag=True, help="Let scheduled refits go on, which may push the same models again.")
def rollback(course: str, keep_schedule: bool) -> Outcome:
    """Go back to the earlier models, keeping the live content, and stop scheduled refits."""
    from server.courses.drafts import find_course
    from server.fitting.jobs import scheduled_nights, set_schedule
    from server.releases import publishing

    row = find_course(course)
    done = publishing.rollback(row)
    lines = [_release_words(done)]
    if scheduled_nights(row) and not keep_schedule:
        set_schedule(row, None)
        lines.append("Scheduled refits have stopped. `cinq schedule` starts them again.")
    return done, "\n".join(lines)


@reporting("schedule")
@click.argument("course")
@click.option("--every", type=click.IntRange(1, 90), metavar="NIGHTS", help="1 is every night, 7 once a week.")
@click.option("--off", is_flag=True, help="Refit only on demand.")
def schedule(course: str, every: int | None, off: bool) -> Outcome:
    """Show or set how often a course is refitted, and published if better."""
    from server.courses.drafts import find_course
    from server.fitting.jobs import scheduled_nights, set_schedule

    if every and off:
        raise click.UsageError("Give --every or --off, not both.")
    row = find_course(course)
    if off or every:
        set_schedule(row, every)
    nights = scheduled_nights(row)
    when = f"every {counted(nights, 'night')}, and better models are published" if nights else "only on demand"
    return {"course": row.slug, "every": nights}, f"{row.slug} is refitted {when.replace('every 1 ', 'every ')}."


@reporting("jobs")
@click.option("--last", type=click.IntRange(1, 10_000), default=20, show_default=True, help="How many to list.")
def jobs(last: int) -> Outcome:
    """List refits and nightly work, with their progress and failures."""
    from server.infra.jobs.listing import recent_jobs

    found = recent_jobs(last)
    width = max((len(job.name) for job in found), default=0)
    lines = [f"{j.id:>5}  {school_time(j.queued):17}  {j.name:{width}}  {j.state:7}  {_news(j)}" for j in found]
    return found, "\n".join(map(str.rstrip, lines)) or "There have been no jobs yet."


@reporting("quality")
@click.argument("course")
def quality(course: str) -> Outcome:
    """Finish any regrade, update the questions' statistics, and list those that need attention."""
    from server.courses.drafts import find_course
    from server.insights.quality.attention import needs_attention
    from server.insights.quality.jobs import analyse_here

    row = find_course(course)
    done = analyse_here(row, progress)
    found = [{"question": each.question, "concern": each.concern.name.lower()} for each in needs_attention(row)]
    lines = [f"  {each['question']}: {each['concern'].replace('_', ' ')}" for each in found]
    words = f"Looked at {counted(done.answers, 'first answer')}: {counted(len(found), 'question')} to attend to."
    return {"course": row.slug, "answers": done.answers, "needs_attention": found}, "\n".join([words, *lines])


def _refit_words(done: "Refit") -> str:
    from server.fitting.least_data import FEWEST_JUDGES, FEWEST_TO_FIT, FEWEST_TO_JUDGE

    data = (
        f"{counted(done.answers, 'answer')} from {counted(done.students, 'student')}; "
        f"{done.held_out_answers:,} from {done.held_out_students:,} are held out."
    )
    if not (scores := done.scores):
        return (
            f"{data}\nThat is too few: a refit needs {FEWEST_TO_FIT} to fit on, and {FEWEST_TO_JUDGE} from at least "
            f"{FEWEST_JUDGES} students held out. The course keeps the parameters that it has."
        )
    new = {f"new, up to {layer}": each for layer, each in scores.layers.items()}
    table = score_table({"question-mean": scores.baseline, "live": scores.live} | new)
    gain = f"Up to {scores.kept}, the new models save {scores.gain:z.4f} ± {scores.gain_error:.4f} of log loss."
    verdict = (
        f"They are better. Push them with `cinq publish {done.course}`."
        if scores.better
        else "They are not clearly better, so the course keeps those that it has."
    )
    return "\n".join([data, *table, gain, verdict])


def _release_words(done: "Published") -> str:
    if not (done.new_content or done.new_models):
        return f"Nothing to publish: release {done.release} of {done.course} stays live."
    content = "new content" if done.new_content else "the same content"
    models = _origin_of(done.fit)
    headline = f"Release {done.release} of {done.course} ({done.size / 1000:,.0f} kB) is live: {content}, {models}."
    return "\n".join([headline, *done.advice])


def _origin_of(pk: int | None) -> str:
    """Other schools' difficulties come as a fit of their own, laid over the last refit or the labels."""
    from server.releases.models import Fit

    fit, shared = Fit.objects.filter(pk=pk or 0).first(), ""
    while fit and fit.report.get("shared"):
        fit, shared = fit.replaces, ", with other schools' difficulties"
    return (f"the models of refit {fit.pk}" if fit else "parameters from the authors' labels") + shared


def _news(job: "Listed") -> str:
    if job.state == "waiting":
        return "for a worker: `cinq serve` or `cinq worker`"
    if job.state == "failed" and job.step:
        return f"{job.step}: {job.outcome}"
    return f"{job.step}…" if job.state == "running" and job.step else job.outcome

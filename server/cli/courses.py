"""Commands that move a course round the loop: import answers, publish, refit, roll back."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli.command import FILE, Outcome, counted, progress, reporting
from server.cli.evaluation import score_table

if TYPE_CHECKING:
    from server.releases.publishing import Published
    from server.releases.refitting import Refit


@reporting("import-answers")
@click.argument("file", type=FILE)
@click.option("--course", required=True)
def import_answers(file: Path, course: str) -> Outcome:
    """Add past answers, or Moodle's Responses download, to a course."""
    from server.courses.drafts import find_course
    from server.traces import importing

    row = find_course(course)
    progress(f"Reading {file}")
    done = importing.import_answers(file, row, time.time(), progress)
    return done, (
        f"Added {counted(done.added, 'answer')} to {done.course}; it already had {done.answers - done.added:,}.\n"
        f"They come from {counted(done.students, 'student')}, of whom {done.enrolled:,} matched an enrolled account."
        + (f"\nLeft out {counted(done.erased, 'erased student')}." if done.erased else "")
        + "".join(f"\nLeft out: {line}" for line in done.left_out)
    )


@reporting("refit")
@click.argument("course")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--background", is_flag=True, help="Leave it to a worker, and return at once.")
def refit(course: str, seed: int, background: bool) -> Outcome:
    """Fit new models, and compare them with the live ones."""
    from server.courses.drafts import find_course
    from server.jobs import listing, refits

    if background:
        job = listing.listed(refits.queue_refit(find_course(course), seed))
        return job, f"Queued as job {job.id}. `cinq jobs` shows how it goes."
    done = refits.refit_here(find_course(course), seed, progress)
    return done, _refit_words(done)


@reporting("publish")
@click.argument("course")
@click.option("--content", is_flag=True, help="Publish the draft.")
@click.option("--models", is_flag=True, help="Publish the last refit.")
def publish(course: str, content: bool, models: bool) -> Outcome:
    """Push the draft or the last refit to phones."""
    from server.courses.drafts import find_course
    from server.releases import publishing

    row = find_course(course)
    progress("Building the release")
    done = publishing.publish(row, content=content, models=models)
    return done, _release_words(done)


@reporting("rollback")
@click.argument("course")
def rollback(course: str) -> Outcome:
    """Go back to the earlier models, keeping the live content."""
    from server.courses.drafts import find_course
    from server.releases import publishing

    done = publishing.rollback(find_course(course))
    return done, _release_words(done)


def _refit_words(done: "Refit") -> str:
    from server.releases.least_data import FEWEST_JUDGES, FEWEST_TO_FIT, FEWEST_TO_JUDGE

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
    gain = f"Up to {scores.kept}, the new models save {scores.gain:.4f} ± {scores.gain_error:.4f} of log loss."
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
    models = f"the models of refit {done.fit}" if done.fit else "parameters from the authors' labels"
    headline = f"Release {done.release} of {done.course} ({done.size / 1000:,.0f} kB) is live: {content}, {models}."
    return "\n".join([headline, *done.advice])

"""The command for question quality."""

import click

from server.cli.command import Outcome, counted, progress, reporting


@reporting("quality")
@click.argument("course")
def quality(course: str) -> Outcome:
    """Finish any regrade, update the questions' statistics, and list those that need attention."""
    from server.courses.drafts import find_course
    from server.quality.attention import needs_attention
    from server.quality.jobs import analyse_here

    row = find_course(course)
    done = analyse_here(row, progress)
    found = [{"question": each.question, "concern": each.concern.name.lower()} for each in needs_attention(row)]
    lines = [f"  {each['question']}: {each['concern'].replace('_', ' ')}" for each in found]
    words = f"Looked at {counted(done.answers, 'first answer')}: {counted(len(found), 'question')} to attend to."
    return {"course": row.slug, "answers": done.answers, "needs_attention": found}, "\n".join([words, *lines])

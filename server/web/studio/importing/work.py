"""The studio's file work: previewing a file, importing it, adding past answers, and exporting the draft."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from notions.errors import Refused, Stale
from server.accounts.models import Role, User
from server.courses.drafts import load_draft
from server.courses.exporting import FileFormat, as_file, not_carried
from server.courses.importing import Consent, carry_out, outcome_words
from server.courses.models import Course
from server.courses.scratch import OF_ANSWERS, Scratch
from server.infra.wording import counted
from server.web.studio.access import address
from server.web.studio.importing.uploads import Upload

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class WorkContext:
    course: Course
    user: User
    progress: Callable[[str], None] = lambda _: None


@dataclass(frozen=True)
class Ending:
    goal: str = ""  # the address to redirect to
    news: str = ""
    warnings: tuple[str, ...] = ()
    refusal: str = ""


@dataclass(frozen=True)
class Export:
    format: FileFormat
    not_carried: list[str]


def preview_file(context: WorkContext, token: str) -> Ending:
    Upload.received(context.course, context.user, token).plan(context.progress)
    return Ending(address(context.course, "import_preview", upload=token))


def import_file(context: WorkContext, token: str, *, retire_missing: bool, bring_back: bool) -> Ending:
    course, upload = context.course, Upload.received(context.course, context.user, token)
    context.progress(f"Importing {upload.path.name}")
    consent, shown = Consent(retire_missing, bring_back), upload.prepared()
    try:
        done = carry_out(course.slug, shown, consent)
    except Stale:
        # An edit elsewhere in the course is no reason to ask twice.
        fresh = upload.again(upload.summary().options)
        fresh.plan(context.progress)
        if not fresh.summary().plan or (now := fresh.prepared()).plan != shown.plan:
            return Ending(address(course, "import_preview", upload=fresh.token, stale="yes"))
        done = carry_out(course.slug, now, consent)
        fresh.discard()
    upload.discard()
    news = f"Imported {shown.plan.file}: {outcome_words(shown.plan, done)}."
    if any(not chapter.expected for chapter in shown.plan.new_chapters):
        return Ending(
            address(course, "chapters", lacks="expected"), f"{news} Now tag these chapters, and then publish."
        )
    return Ending(address(course, "chapters"), f"{news} Students see it once you publish.")


def add_answers(context: WorkContext, token: str) -> Ending:
    from server.traces.importing import import_answers  # a server that only syncs need not load the fitting code

    if not (upload := Upload.find(context.course, context.user, token, OF_ANSWERS)):
        raise Refused(
            "The file waited too long, or a student was erased meanwhile, so no answers were added. "
            "Send it again, without the rows of anyone who was erased."
        )
    with upload.reading() as path:
        if context.user.role != Role.ADMIN:
            raise Refused("Only an admin may add past answers.")
        done = import_answers(path, context.course, time.time(), context.progress)
    upload.discard()
    news = (
        f"Added {counted(done.added, 'answer')} from {counted(done.students, 'student')}. "
        f"The course already had {done.answers - done.added:,} of the file's answers."
        + (f" Left out {counted(done.erased, 'erased student')}." if done.erased else "")
    )
    warnings = [f"Left out: {line}" for line in done.left_out[:_MOST_WARNINGS]]
    if more := done.left_out[_MOST_WARNINGS:]:
        warnings.append(f"…and {len(more):,} more. `cinq import-answers` lists them all.")
    return Ending(address(context.course, "import"), news, tuple(warnings))


def export_draft(context: WorkContext, format: FileFormat) -> Ending:
    context.progress("Writing the file")
    draft = load_draft(context.course)
    data, scratch = as_file(draft, format), Scratch.new(context.course, context.user)
    (scratch.folder / "exported").write_bytes(data)
    scratch.write("export", Export(format, not_carried(draft, format)))
    return Ending(address(context.course, "exported", export=scratch.token))


# Queued jobs store these names.
BY_NAME: dict[str, Callable[..., Ending]] = {
    work.__name__: work for work in (preview_file, import_file, add_answers, export_draft)
}

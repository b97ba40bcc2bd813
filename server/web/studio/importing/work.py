"""The studio's errands: previewing a file, importing it, adding past answers, and exporting the draft."""

import time
from dataclasses import dataclass

from notions.errors import Refused
from server.accounts.models import Role
from server.courses.drafts import load_draft
from server.courses.editing import Stale
from server.courses.exporting import FileFormat, as_file, not_carried
from server.courses.import_words import outcome_words
from server.courses.importing import Consent, carry_out
from server.courses.scratch import OF_ANSWERS, Tray
from server.infra.wording import counted
from server.web.studio.access import address
from server.web.studio.importing.jobs import Ending, Errand
from server.web.studio.importing.uploads import Upload

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Export:
    format: FileFormat
    not_carried: list[str]


def preview_file(errand: Errand, token: str) -> Ending:
    Upload.received(errand.course, errand.user, token).plan(errand.progress)
    return Ending(address(errand.course, "import_preview", upload=token))


def import_file(errand: Errand, token: str, *, retire_missing: bool, bring_back: bool) -> Ending:
    course, upload = errand.course, Upload.received(errand.course, errand.user, token)
    errand.progress(f"Importing {upload.path.name}")
    consent, shown = Consent(retire_missing, bring_back), upload.prepared()
    try:
        done = carry_out(course.slug, shown, consent)
    except Stale:
        # An edit elsewhere in the course is no reason to ask twice.
        fresh = upload.again(upload.summary().options)
        fresh.plan(errand.progress)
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


def add_answers(errand: Errand, token: str) -> Ending:
    from server.traces.importing import import_answers  # a server that only syncs need not load the fitting code

    if not (upload := Upload.find(errand.course, errand.user, token, OF_ANSWERS)):
        raise Refused(
            "The file waited too long, or a student was erased meanwhile, so no answers were added. "
            "Send it again, without the rows of anyone who was erased."
        )
    with upload.reading() as path:
        if errand.user.role != Role.ADMIN:
            raise Refused("Only an admin may add past answers.")
        done = import_answers(path, errand.course, time.time(), errand.progress)
    upload.discard()
    news = (
        f"Added {counted(done.added, 'answer')} from {counted(done.students, 'student')}. "
        f"The course already had {done.answers - done.added:,} of the file's answers."
        + (f" Left out {counted(done.erased, 'erased student')}." if done.erased else "")
    )
    warnings = [f"Left out: {line}" for line in done.left_out[:_MOST_WARNINGS]]
    if more := done.left_out[_MOST_WARNINGS:]:
        warnings.append(f"…and {len(more):,} more. `cinq import-answers` lists them all.")
    return Ending(address(errand.course, "import"), news, tuple(warnings))


def export_draft(errand: Errand, format: FileFormat) -> Ending:
    errand.progress("Writing the file")
    draft = load_draft(errand.course)
    data, tray = as_file(draft, format), Tray.new(errand.course, errand.user)
    (tray.folder / "exported").write_bytes(data)
    tray.write("export", Export(format, not_carried(draft, format)))
    return Ending(address(errand.course, "exported", export=tray.token))

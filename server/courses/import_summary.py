"""What an import will do, or has done, in words."""

from collections.abc import Iterator

from server.courses.banks.merging import differences
from server.courses.import_plan import ImportPlan
from server.courses.importing import Imported
from server.infra.wording import counted


def outcome_words(plan: ImportPlan, done: Imported) -> str:
    if plan.kind == "chapters":
        added, changed = len(plan.new_chapters), len(plan.changed_chapters)
        return f"{counted(added, 'chapter')} added, {changed:,} changed"
    rarer = {
        "unchanged": done.unchanged,
        "missing but kept": done.missing,
        "left retired": done.left_retired,
        "skipped": len(done.skipped),
    }
    counts = {"added": done.added, "changed": done.changed, "retired": done.retired}
    counts |= {what: count for what, count in rarer.items() if count}
    of_questions = ", ".join(f"{count:,} {what}" for what, count in counts.items())
    of_lessons = f"lessons in {counted(len(plan.lessons), 'chapter')}"
    return (
        of_questions if not plan.lessons else f"{of_lessons}; questions: {of_questions}" if plan.changes else of_lessons
    )


def plan_lines(plan: ImportPlan) -> Iterator[str]:
    """The plan in words, leaving out questions that are simply new or unchanged."""
    yield from (f"New chapter: {chapter.title} (grade {chapter.grade})" for chapter in plan.new_chapters)
    yield from (f"Changed chapter: {chapter.title}" for _, chapter in plan.changed_chapters)
    yield from plan.others
    yield from (f"Note: {note}" for note in plan.notes)
    for change in plan.changes:
        name = f"{change.question.id} ({change.where})" if change.where else change.question.id
        if change.before:
            statistics = "keeps its statistics" if change.keeps_statistics else "its statistics start again"
            yield f"Changed: {name}: {', '.join(differences(change.before, change.question))}; {statistics}"
        elif change.status == "missing":
            yield f"Missing: {name}"
        elif change.status == "retired":
            yield f"Retired earlier: {name}"
        yield from (f"Note: {name}: {note}" for note in change.notes)
    yield from (f"Skipped: {each.where}: {each.reason}" for each in plan.skipped)

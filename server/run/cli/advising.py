"""Playing a made-up student through a course folder, with no database."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from notions.errors import Refused
from server.run.cli.command import Outcome, reporting

if TYPE_CHECKING:
    from notions.authoring.journeys import Journey
    from notions.course.outline import Outline
    from notions.quiz.sitting import Sitting

_MOST_QUIZZES = 1000


@reporting("advise", database=False)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--grade", type=click.IntRange(0, 20), required=True, help="The student's grade.")
@click.option("--scores", required=True, help="Out of five, as in 0,5,3. One such as fractions:2 names its chapter.")
def advise(folder: Path, grade: int, scores: str) -> Outcome:
    """Show what a new student is told, who follows the main action and gets these scores."""
    from notions.authoring.journeys import Journey, scoring
    from notions.formats.folder.reader import read_course
    from notions.formats.release_writer import trial_release
    from notions.learner.brief import Brief
    from notions.learner.state import Learner

    release = trial_release(read_course(folder))
    journey, rows, lines = Journey(Learner.new(release, grade)), [], []
    for chapter, score in _read_scores(scores, release.outline):
        if not (brief := Brief.of_chapter(chapter) if chapter else journey.press_on()):
            raise Refused(f"{folder} has no chapter with questions to practise.")
        row, told = _told(journey, journey.sit(brief, scoring(score)), score)
        rows.append(row)
        lines += told
    return rows, "\n".join(lines)


def _read_scores(scores: str, outline: "Outline") -> list[tuple[str, int]]:
    from notions.plain import folded

    ids, found = {folded(id): id for id in outline.pools}, []
    for entry in filter(None, map(str.strip, scores.split(","))):
        named, _colon, score = (part.strip() for part in entry.rpartition(":"))
        if score not in tuple("012345"):
            raise Refused(
                f"“{entry}” is not a score. Give a number from 0 to 5, or a chapter and one, as in fractions:2."
            )
        if named and folded(named) not in ids:
            raise Refused(f"The course has no chapter “{named}” with questions. Name a chapter by its id.")
        found.append((ids[folded(named)] if named else "", int(score)))
    if not 0 < len(found) <= _MOST_QUIZZES:
        raise Refused(f"Give from 1 to {_MOST_QUIZZES} scores.")
    return found


def _told(journey: "Journey", sitting: "Sitting", score: int) -> tuple[dict[str, Any], list[str]]:
    from notions.advice.reasons import reason, verdict_on_level, verdict_on_quiz
    from notions.advice.result import result_of
    from notions.learner.brief import Purpose

    advice, result, outline = journey.advice, result_of(sitting), sitting.release.outline
    main, words = advice.main, ("", "")
    if sitting.chapter and result.strategy:
        words = verdict_on_quiz(sitting.chapter, result.strategy, result.right, result.asked, advice)
    elif sitting.brief.purpose is Purpose.PLACEMENT:
        words = verdict_on_level(journey.learner, result.right, result.asked, advice)
    reasons = [reason(each, advice.source, outline.notion_titles) for each in advice.suggestions]
    row = {
        "chapter": sitting.brief.chapter,
        "purpose": sitting.brief.purpose,
        "right": min(score, result.asked),
        "strategy": result.strategy,
        "next": main.chapter.id if main and main.is_a_chapter else "",
        "suggestions": [each.chapter.id for each in advice.suggestions],
        "reasons": reasons,
        "standings": {each.chapter.id: each.standing for each in advice.standings.positions(outline.chapters)},
    }
    what = (
        f"{sitting.chapter.title} (grade {sitting.chapter.grade})" if sitting.chapter else sitting.brief.purpose.title()
    )
    lines = [f"{what}: {result.right} of {result.asked}. {': '.join(filter(None, words))}"]
    for each, said in zip(advice.suggestions, reasons, strict=True):
        other = each.brief.purpose.title() if each.brief and not each.is_a_chapter else ""
        title = other or f"{each.chapter.title} (grade {each.chapter.grade})"
        lines.append(f"  {'→' if each is main else ' '} {title}: {said}")
    return row, lines

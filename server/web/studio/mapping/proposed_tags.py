"""The suggestions that a chapter's page shows: those from answers first, less what was dismissed."""

from dataclasses import dataclass

from notions.authoring.tag_suggestions import KINDS, SHOWN, Suggester, TagKind
from notions.course.content import Chapter, Course
from server.courses import models
from server.insights.prerequisites.models import AnswerSearch
from server.web.studio.mapping.texts import chapter_wording


@dataclass(frozen=True)
class ProposedTag:
    kind: TagKind
    notion: str
    title: str
    reason: str
    from_answers: bool = False


def offers_for(
    row: models.Course, frame: Course, chapter: Chapter, dismissed: set[str]
) -> dict[TagKind, list[ProposedTag]]:
    titles = {notion.id: notion.title for notion in frame.notions}
    links = AnswerSearch.objects.filter(course=row).values_list("links", flat=True).first() or {}
    found = [
        ProposedTag("prerequisites", notion, titles[notion], _reason(students), from_answers=True)
        for notion, students in links.get(chapter.id, ())
        if notion in titles and notion not in chapter.notions
    ]
    seen = {(offer.kind, offer.notion) for offer in found}
    found += [
        ProposedTag(each.kind, each.notion, titles[each.notion], each.reason)
        for each in Suggester(frame, chapter_wording(row, chapter.id)).suggest(chapter)
        if each.notion in titles and (each.kind, each.notion) not in seen
    ]
    return {kind: [o for o in found if o.kind == kind and o.notion not in dismissed][:SHOWN] for kind in KINDS}


def _reason(students: int) -> str:
    return (
        f"Among {students:,} students who answered both, those weak in this notion also did worse in this chapter "
        "than their other results would suggest. That may mean that it is needed, or only related."
    )

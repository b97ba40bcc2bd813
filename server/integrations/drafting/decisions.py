"""What a person does with a draft. `accept` is the only way from a model's words into a course."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils import timezone

from notions.errors import Refused, Stale
from notions.plain import fingerprint
from server.courses.editing import editing
from server.courses.lessons import save_essential
from server.courses.models import Course
from server.courses.notions import create_notion
from server.courses.questions import new_question_id, save_question
from server.courses.tags import tag_chapters
from server.integrations.drafting.models import ModelDraft, State
from server.integrations.drafting.proposals import proposal_of
from server.integrations.drafting.shapes import Shape


def waiting(course: Course) -> QuerySet[ModelDraft]:
    return course.model_drafts.filter(state=State.WAITING)


def accept(draft: ModelDraft, seen: str, *, despite_checks: bool) -> None:
    """`seen` is that of the proposal that the person was shown."""
    with editing(course := draft.course):
        _change(draft, state=State.ACCEPTED, decided=timezone.now())
        proposal = proposal_of(draft)
        if proposal.seen != seen:
            raise Stale("This draft, or what it changes, has been edited since the page was drawn. Look again first.")
        if proposal.is_doubted and not despite_checks:
            raise Refused("One of Cinq’s checks failed. Edit the draft, or choose “Accept anyway”.")
        if question := proposal.question:
            before = proposal.source.version if question.id and proposal.source else ""
            question = replace(question, id=question.id or new_question_id(question.chapter))
            save_question(course, question, before)
            ModelDraft.objects.filter(pk=draft.pk).update(question=question.id)
        if proposal.essential:
            save_essential(course, proposal.chapter.key, fingerprint(proposal.chapter.essential), proposal.essential)
        for tag in proposal.tags:
            tag_chapters(course, [proposal.chapter.key], tag.kind, tag.notion or create_notion(course, tag.title).id)


def discard(draft: ModelDraft) -> None:
    _change(draft, state=State.DISCARDED, decided=timezone.now())


def bring_back(draft: ModelDraft) -> None:
    ModelDraft.objects.filter(pk=draft.pk, state=State.DISCARDED).update(state=State.WAITING, decided=None)


def rewrite(draft: ModelDraft, shape: Shape, seen: str) -> None:
    """It goes on waiting. `seen` is the fingerprint of the body that the form was drawn from."""
    if fingerprint(draft.body) != seen:
        raise Stale("Someone else edited this draft meanwhile. Save again to put yours in place of theirs.")
    if shape.model_dump() != draft.body:
        draft.body = shape.model_dump()
        proposal_of(draft)
        _change(draft, body=draft.body, edited=True)


def _change(draft: ModelDraft, **fields: object) -> None:
    if not waiting(draft.course).filter(pk=draft.pk).update(**fields):
        raise Stale("That draft has been accepted or discarded already.")

"""What the editor says of a question: what is wrong with it, and what becomes of its statistics."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext

from notions.course.problems import faults_of_parts
from notions.course.question import TYPED_KINDS, Question
from notions.formats.media import named
from notions.formats.question_rules import faults_of
from notions.formats.text.markdown import text_faults
from notions.learner.regrades import can_regrade
from server.courses.media import missing_images
from server.courses.models import Course
from server.courses.stored import draft_question, versions_of
from server.releases.live_parts import published_question
from server.releases.models import live_release
from server.web.studio.writing.text_input import sentence


@dataclass(frozen=True)
class VersionChange:
    published: bool  # compared with the published version, and not with the draft
    what: str  # "nothing", "wording", "key", "choices", "sealed" or "unsealed"


def faults_of_texts(course: Course, texts: Iterable[str]) -> list[str]:
    texts = list(texts)
    missing = [
        gettext("%(name)s is not in the course. Add it.") % {"name": named(name)}
        for name in missing_images(course, texts)
    ]
    return [sentence(fault) for fault in [fault for text in texts for fault in text_faults(text)] + missing]


def question_faults(course: Course, question: Question) -> list[str]:
    before = draft_question(course, question.after) if question.after else None
    parts = [before, question] if before and before.chapter == question.chapter else [question]
    faults = [*faults_of(question), *(fault for part, fault in faults_of_parts(parts) if part is question)]
    return list(dict.fromkeys([*map(sentence, faults), *faults_of_texts(course, question.texts_of_variants)]))


def change_of(course: Course, question: Question, saved: Question | None) -> VersionChange | None:
    """How the question differs from its published version, or else from `saved`. None for a new question."""
    live = live_release(course)
    published = published_question(live, versions_of(course, question.id)) if live else None
    if not (before := published or saved):
        return None
    if before.item == question.item:
        return VersionChange(bool(published), "nothing" if before.version == question.version else "wording")
    if before.sealed != question.sealed:
        return VersionChange(bool(published), "sealed" if question.sealed else "unsealed")
    # Old answers can be marked again as long as they still mean something.
    same_choices = {choice.id for choice in before.choices} == {choice.id for choice in question.choices}
    is_a_new_key = before.kind == question.kind and (same_choices or question.kind in TYPED_KINDS)
    is_a_new_key &= question.kind not in ("gaps", "card") or can_regrade(before, question)
    is_a_new_key |= bool(question.kind in TYPED_KINDS or question.variation) and can_regrade(before, question)
    return VersionChange(bool(published), "key" if is_a_new_key else "choices")

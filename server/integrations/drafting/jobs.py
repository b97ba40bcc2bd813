"""The job that asks for drafts one at a time, so that a bad reply loses one draft and those before it stay."""

import math
import time
from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django_tasks import task

from notions.errors import Refused
from notions.formats.names import one_line
from notions.plain import folded
from server.courses.models import Chapter, Course
from server.courses.stored import draft_question, drafts_in
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.integrations.drafting import client, shapes
from server.integrations.drafting.client import Unavailable, Unusable
from server.integrations.drafting.models import Kind, LanguageModel, ModelDraft, Run
from server.integrations.drafting.prompts import Prompt, prompt_for, sendable
from server.integrations.drafting.proposals import can_take_variables, proposal_of
from server.integrations.drafting.quotations import passage_with
from server.integrations.drafting.replies import read_reply

MOST_QUESTIONS = 20  # in one run
MOST_RUNS = 10  # unfinished, in one course
REPLIES_PER_DRAFT = 2
PAUSES = (2.0, 10.0)  # seconds before each further try, when no reply came
LONGEST_PAUSE = 120
_SIBLINGS = 2


def ask_from_lesson(chapter: Chapter, lesson: str, questions: int, others: Sequence[str]) -> None:
    """`lesson` is the fingerprint of the one to draw the questions from, or empty for all."""
    if not chapter.lessons:
        raise Refused(f"“{chapter.title}” has no lesson to draft from. Write or import one first.")
    if not (wanted := [Kind.QUESTION] * questions + list(others)):
        raise Refused("Ask for at least one question, an Essential or notion tags.")
    _queue(Run(course=chapter.course, title=chapter.title, chapter=chapter.key, lesson=lesson, wanted=wanted))


def ask_from_question(course: Course, key: str, *, hints: bool) -> None:
    """For hints, or else for variants."""
    question = sendable(draft_question(course, key))
    if hints and question.kind == "card":
        raise Refused("A card is marked by the student, so it can have no hints.")
    variants = [Kind.VARIABLES] if can_take_variables(question) else [Kind.SIBLING] * _SIBLINGS
    title = f"{'Hints for' if hints else 'Variants of'} “{one_line(question.text, 80)}”"
    wanted = [Kind.HINTS] if hints else variants
    _queue(Run(course=course, title=title, chapter=question.chapter, question=key, wanted=wanted))


@transaction.atomic
def _queue(run: Run) -> None:
    """Asking again for what is under way adds nothing."""
    _model()
    going = run.course.drafting_runs.filter(job__in=Job.objects.unfinished(), stopped=False)
    if any(
        each.wanted == run.wanted
        for each in going.filter(chapter=run.chapter, lesson=run.lesson, question=run.question)
    ):
        return
    if going.count() >= MOST_RUNS:
        raise Refused(f"{MOST_RUNS} requests are waiting already. Ask again when some have finished.")
    run.save()
    run.job = queue.enqueue(draft, run.pk, name=f"model drafts {run.course.slug}", lock="drafting")
    run.save(update_fields=["job"])


@task(queue_name="outgoing")
def draft(key: int) -> str:
    run, dropped = Run.objects.get(pk=key), Counter[str]()
    earlier = run.course.model_drafts.filter(chapter=run.chapter, kind=Kind.QUESTION).count()
    try:
        for number, kind in enumerate(run.wanted):
            for _ in range(REPLIES_PER_DRAFT):
                try:
                    _drafted(run, kind, prompt_for(run, kind, earlier + number)).save()
                except Unusable as error:
                    dropped[str(error)] += 1
                else:
                    run.kept += 1
                    break
            run.tried, run.dropped = number + 1, dropped
            run.save(update_fields=["tried", "kept", "dropped"])
    except Refused as error:
        Run.objects.filter(pk=key).update(fault=str(error), dropped=dropped)
        return f"Drafts kept: {run.kept} of {len(run.wanted)}. {error}"
    return f"Drafts kept: {run.kept} of {len(run.wanted)}."


def _drafted(run: Run, kind: str, prompt: Prompt) -> ModelDraft:
    """Raises `Unusable`, or another `Refused` if the run cannot go on."""
    model, text = _reply(run, kind, prompt)
    shape = read_reply(text, shapes.SHAPES[kind], prompt.material)
    if model.key and any(model.key in each and model.key not in prompt.material for each in shapes.texts_of(shape)):
        raise Unusable("The reply repeated the school’s key.")
    made = ModelDraft(course=run.course, kind=kind, chapter=run.chapter, source=run.question, model=model.name)
    made.body = shape.model_dump()
    if isinstance(shape, shapes.Quoting):
        made.passage = passage_with(shape.quotation, prompt.lesson)
        if not made.passage:
            raise Unusable("Its quotation was not in the lesson.")
    if isinstance(shape, shapes.Sibling) and folded(shape.question) in _asked(run):
        raise Unusable("It repeated a question.")
    try:
        proposal_of(made)
    except Refused:
        raise Unusable("It added nothing, or could not be published, as with equal choices or broken maths.") from None
    return made


def _asked(run: Run) -> set[str]:
    written = (each.as_written.text for each in drafts_in(run.course.questions.filter(chapter=run.chapter)))
    bodies = run.course.model_drafts.filter(chapter=run.chapter).values_list("body", flat=True)
    return set(map(folded, [*written, *(body.get("question", "") for body in bodies)]))


def _reply(run: Run, kind: str, prompt: Prompt) -> tuple[LanguageModel, str]:
    schema, pauses = shapes.SHAPES[kind].model_json_schema(), iter(PAUSES)
    while True:
        _go_on(run, f"Asking for draft {run.tried + 1} of {len(run.wanted)}")
        model = _model()  # each time, so that nothing goes to an address that an admin has since removed
        try:
            return model, client.complete(model, prompt.instructions, prompt.material, schema)
        except Unavailable as error:
            if (pause := max(next(pauses, math.inf), error.retry_after)) > LONGEST_PAUSE:
                raise Refused(f"The model gave no reply. {error} Ask again later.") from None
            until = time.monotonic() + pause
            while (left := until - time.monotonic()) > 0:
                _go_on(run, f"{error} Trying again in {math.ceil(left)} s")
                time.sleep(min(left, 2))


def _go_on(run: Run, step: str) -> None:
    if not Run.objects.filter(pk=run.pk, stopped=False).exists():
        raise Refused("It was stopped.")
    assert run.job
    run.job.note_step(step)


def _model() -> LanguageModel:
    if not (model := LanguageModel.objects.first()):
        raise Refused("The school has no language model. An admin can name one under School → Drafting.")
    return model

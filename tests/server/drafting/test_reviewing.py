"""A draft waits outside the course until a person accepts it."""

from dataclasses import replace

from notions.course.grading import is_correct
from notions.course.question import Choice
from server.courses.drafts import load_draft
from server.courses.questions import retire, save_question
from server.courses.stored import draft_question
from server.integrations.drafting.models import ModelDraft
from tests import builders
from tests.language_model import question

QUOTED = {"quotation": "So \\frac{3}{4} of 20 is 15. it's less than the amount"}
ESSENTIAL = QUOTED | {"points": ["Marbles: divide, then multiply."]}
TAGS = QUOTED | {"teaches": ["Sharing marbles", "sums"], "needs": ["PRODUCTS"]}


def newest(course):
    return load_draft(course).questions[-1]


def test_no_draft_reaches_a_release_or_an_export_until_it_is_accepted(eve, cinq, tmp_path):
    def places_with_marbles(folder):
        cinq("publish", "sums")
        for name in "course", "bank.gift", "bank.xml":
            cinq("export", "sums", folder / name)
        files = [*folder.rglob("*.*")]
        return {path.suffix for path in files if b"arbles" in path.read_bytes()}

    before = load_draft(eve.course)
    eve.ask(question(), ESSENTIAL, TAGS, essential="on", tags="on")
    eve.ask({"hints": ["Count marbles."]}, question="adding-0", want="hints")
    assert (ModelDraft.objects.count(), load_draft(eve.course)) == (4, before)
    (early := tmp_path / "early").mkdir()
    assert places_with_marbles(early) == set()
    for _ in range(4):
        assert "Written by a model" in eve.review()
        assert "Accepted." in eve.decide("accept")
    (late := tmp_path / "late").mkdir()
    assert places_with_marbles(late) == {".toml", ".md", ".csv", ".gift", ".xml"}
    chapter = eve.course.chapters.get(key="adding")
    assert (chapter.expected, chapter.prerequisites) == (["sums", "Sharing marbles"], ["number", "products"])
    assert chapter.essential == "# Adding\n\n- Marbles: divide, then multiply."
    assert draft_question(eve.course, "adding-0").hints == ("Count marbles.",)


def test_an_accepted_question_is_whole_and_is_added_once(eve):
    eve.ask(question())
    page = eve.review()
    assert "To find a <strong>fraction</strong> of an amount" in page
    assert "less than the amount" not in page
    assert "gives its answer" in page
    eve.decide("accept")
    assert "accepted or discarded already" in eve.decide("accept")
    made = newest(eve.course)
    assert made.choices == (
        Choice("12", True),
        Choice("27", feedback="That divides by the top."),
        Choice("6", feedback="That is only one third."),
    )
    assert (made.hints, made.notions, made.chapter) == (("Find one third first.",), ("sums",), "adding")
    assert eve.course.questions.count() == 61
    assert "written by the model" in eve.open("question", question=made.id).text


def test_a_wrong_sum_stops_the_quick_accept_until_it_is_edited(eve):
    eve.ask(question(answer="13", explanation="So 6 × 2 = 13."))
    page = eve.review()
    assert "does not give its answer" in page
    assert "This is false: 6 × 2 = 13" in page
    assert "checks failed" in eve.decide("accept")
    form, stale = (eve.open("model-drafts/edit", draft=eve.draft.pk) for _ in range(2))
    assert form.send(**{"text-answer": "27"}).status == 400
    assert "then edited" in form.send(**{"text-answer": "12", "text-explanation": "", "text-wrong-1-answer": ""}).text
    assert stale.send(**{"text-answer": "14"}).status == 409
    assert "Look again first" in eve.decide("accept-anyway")
    eve.review()
    eve.decide("accept")
    assert [choice.text for choice in newest(eve.course).choices] == ["12", "27"]


def test_a_person_may_overrule_a_check_and_undo_a_discard(eve):
    eve.ask(question(wrong=[{"answer": "24/2", "misconception": ""}]))
    assert "worth the same" in eve.review()
    assert "No drafts to review" in eve.decide("discard")
    assert "Accept anyway" in eve.decide("undo")
    eve.decide("accept-anyway")
    assert "marbles" in newest(eve.course).text


def test_a_draft_is_judged_against_the_course_as_it_now_is(eve):
    eve.ask({"hints": ["Count."]}, question="adding-0", want="hints")
    eve.ask(question())
    eve.review()
    first = draft_question(eve.course, "adding-0")
    save_question(eve.course, changed := replace(first, text="Changed?"), first.version)
    assert "Look again first" in eve.decide("accept")
    retire(eve.course, {"adding-0": changed.version})
    assert "has been retired" in eve.review()
    eve.course.chapters.update(lessons=["Something else entirely."])
    assert "no longer has this passage" in eve.decide("discard")


def test_variants_are_worked_out_by_cinq_and_checked_against_the_original(eve):
    original = builders.question("boxes", kind="numeric", text="3 boxes of 4?", choices=(Choice("12", True),))
    save_question(eve.course, original, "")
    variables = [{"name": name, "original": value, "values": "2 to 9"} for name, value in (("a", 3), ("b", 4))]
    varied = question(question="<<a>> boxes of <<b>>?", variables=variables, explanation="<<a>> × <<b>> = <<a*b>>")
    eve.ask(varied | {"answer": "<<a+b>>"}, question="boxes", want="variants")
    assert "does not give the original’s answer" in eve.review()
    eve.open("model-drafts/edit", draft=eve.draft.pk).send(**{"text-answer": "<<a*b>>"})
    assert "formula gives the original’s answer" in eve.review()
    eve.decide("accept")
    assert draft_question(eve.course, "boxes") == original
    variants = newest(eve.course).variants
    assert len(variants) == 10
    for each in variants:
        assert is_correct(each, (str(int(each.text[0]) * int(each.text[-2])),), "en")


def test_a_question_without_numbers_gets_variants_in_other_words(eve):
    eve.ask(question(), question(question="And now?"), question="adding-0", want="variants")
    assert "Question adding-0?" in eve.review()
    assert list(ModelDraft.objects.values_list("kind", flat=True)) == ["sibling"] * 2


def test_a_draft_of_another_course_cannot_be_reached(eve, cinq, folder):
    eve.ask(question())
    eve.review()
    cinq("import", folder, "--course", "shapes")
    eve.course = type(eve.course).objects.get(slug="shapes")
    eve.course.experts.add(*eve.draft.course.experts.all())
    assert eve.open("model-drafts/edit", draft=eve.draft.pk).status == 404
    assert eve.post("model-drafts/review", eve.draft.pk, do="discard").status == 404

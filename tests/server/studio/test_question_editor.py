import re
from dataclasses import replace

import pytest

from notions.course.grading import is_correct
from notions.course.question import Choice
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.releases.models import live_release
from server.traces.models import Record
from tests.builders import question
from tests.server.studio.authoring import Author

ODD_QUESTIONS = [
    question(
        "spaces", text="\n Two\r\nlines <b>&amp;</textarea> ", choices=(Choice(" a\nb ", True, " Yes "), Choice("c"))
    ),
    question("pins", choices=(Choice("a"), Choice("b", True), Choice("None of these", pinned=True))),
    question("no-pins", choices=(Choice("a"), Choice("b", True), Choice("None of these"))),
    question("own-pins", choices=(Choice("a", pinned=True), Choice("b", True)), order="lettered"),
    question("written", order="written", reserved=True, difficulty="hard", notions=("powers", "sums")),
    question("alike", choices=(Choice("a", True), Choice("a "), Choice(""))),
    question("spellings", kind="short", choices=tuple(Choice(f"a{n}", True) for n in range(30))),
    question("two-keys", choices=(Choice("a", True), Choice("b", True))),
    question("no-key", text=r"$\frac{1}$", choices=(Choice("a"), Choice("b"))),
    question("several", kind="multiple", choices=(Choice("a", True), Choice("b"), Choice("c", True))),
    question("truth", kind="truefalse", choices=(Choice("Faux", True, "Oui."), Choice("Vrai"))),
    question("number", kind="numeric", tolerance=1e-07, choices=(Choice("1.125", True), Choice("2/4", True, "Half"))),
    question("é 1/2?&", kind="short", choices=(Choice("9:00", True), Choice("nine", False, "In digits."))),
    question("pairs", kind="matching", choices=(Choice("$a$", True, match="1 "), Choice("b", True, "Hm", "2"))),
]


@pytest.fixture
def eve(sums):
    return Author(sums)


def put(course, *questions):
    with editing(course):
        put_questions(course, questions)


def written(eve, **typed):
    sheet = eve.open("question", chapter="times")
    assert sheet.send(**{"text": "What?"} | typed).status == 200
    return draft_question(eve.course, sheet.fields["id"][0])


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_question_saved_untouched_keeps_its_version_and_a_wording_fix_changes_nothing_else(eve, sums, language):
    sums.language = language
    sums.save()
    odd = [each for each in ODD_QUESTIONS if language == "en" or each.kind in ("numeric", "short", "truefalse")]
    put(sums, *odd)
    for before in odd:
        sheet = eve.open("question", question=before.id).send()
        assert draft_question(sums, before.id).version == before.version, before.id
        sheet.send(explanation="Clearer.")
        assert draft_question(sums, before.id) == replace(before, explanation="Clearer.")


def test_each_kind_is_written_and_then_marked_as_its_author_meant(eve):
    single = written(eve, choice_text=["a", "", "b", "None of these"], choice_correct=2)
    assert single.choices == (Choice("a"), Choice("b", True), Choice("None of these", pinned=True))
    several = written(eve, kind="multiple", choice_text=["a", "b", "c"], choice_correct=[0, 2])
    assert [choice.correct for choice in several.choices] == [True, False, True]
    assert written(eve, kind="truefalse", truth_correct=1).choices == (Choice("True"), Choice("False", True))
    number = written(eve, kind="numeric", answer_text="1,500", tolerance="1/2", choice_text="left over")
    assert [is_correct(number, (typed,), "en") for typed in ("1500.5", "1501", "1.5")] == [True, False, False]
    assert is_correct(written(eve, kind="short", answer_text="Prime"), ("prime",), "en")
    pairs = written(eve, kind="matching", pasted="½\t50%\n¼ -> 25%")
    assert pairs.choices == (Choice("½", True, match="50%"), Choice("¼", True, match="25%"))


@pytest.mark.parametrize(
    ("pasted", "texts", "keys"),
    [
        ("A. 9:00\r\n*B. $\\frac{1}{2}$\n\nC) a; b, c", ["9:00", "$\\frac{1}{2}$", "a; b, c"], ["$\\frac{1}{2}$"]),
        ("1. 2.5\n2. *3*4\n3. *x*", ["2.5", "*3*4", "*x*"], []),
        ("A. Lincoln\nJ. Adams", ["A. Lincoln", "J. Adams"], []),
        ("- 3\n-4\n* 5", ["- 3", "-4", "5"], ["5"]),
        ("* red\n* blue", ["red", "blue"], []),
    ],
)
def test_pasted_lines_become_choices_with_their_maths_and_no_key_is_guessed(eve, pasted, texts, keys):
    choices = written(eve, pasted=pasted).choices
    assert [choice.text for choice in choices] == texts
    assert [choice.text for choice in choices if choice.correct] == keys


def test_too_long_a_paste_is_refused_and_stays_in_its_box(eve):
    lines = "\n".join(f"line {n}" for n in range(27))
    reply = eve.open("question").send(eve.at("question/answers"), rows="paste", pasted=lines)
    assert (reply.status, "at most 26" in reply.text, lines in reply.text) == (400, True, True)


def test_the_editor_says_what_becomes_of_the_statistics_and_a_new_key_leads_to_the_regrade(eve, sums):
    sheet, item = eve.open("question", question="adding-0"), draft_question(sums, "adding-0").item
    preview = eve.at("question/preview")
    assert "Keeps its statistics" in sheet.send(preview, text="Reworded?").text
    assert "Starts its statistics afresh" in sheet.send(preview, choice_text=["right", "other"]).text
    sheet = sheet.send(text="Reworded?")
    assert "regrade them" not in sheet.text
    assert draft_question(sums, "adding-0").item == item
    sheet = sheet.send(choice_correct=1, then="another")
    assert draft_question(sums, "adding-0").item != item
    assert '/quality/question/?question=adding-0">See its past answers, and regrade them' in sheet.text
    assert "Keeps its statistics" in sheet.send(preview, choice_correct=0).text


def test_an_unfinished_question_is_saved_with_its_faults_and_cannot_be_published(eve, sums, cinq):
    sheet = eve.open("question", question="adding-0").send(text=r"$\fraq$ ![](media/a.png)", choice_correct=[])
    for fault in "no key", r"\fraq is unknown", "“a.png” is not in the course":
        assert fault in sheet.text
    assert "Unfinished" in eve.open("questions", words="fraq").text
    assert "adding-0" in cinq.refusal("publish", "sums")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"kind": "numeric", "answer_text": "about 3"}, "Type just a number"),
        ({"kind": "numeric", "answer_text": "3", "tolerance": "-1"}, "0 or more"),
        ({"explanation": "x" * 10_001}, "10,000 characters"),
        ({"chapter": "gone"}, "no chapter"),
        ({"notions": "gone"}, "merged or removed"),
        ({"other_notion": "Magic"}, "No notion is called"),
        ({"kind": "essay"}, "valid choice"),
    ],
)
def test_a_refused_save_changes_nothing_and_keeps_what_was_typed(eve, sums, typed, cause):
    before = draft_question(sums, "adding-0")
    reply = eve.open("question", question="adding-0").send(text="My words", choice_feedback=["Mine"], **typed)
    assert (reply.status, cause in reply.text, draft_question(sums, "adding-0")) == (400, True, before)
    assert (reply.fields["text"], reply.fields["choice-feedback"][0]) == (["My words"], "Mine")


def test_a_stale_save_is_caught_and_shows_both_texts(eve, sums):
    mine = eve.open("question", question="adding-0")
    eve.open("question", question="adding-0").send(text="Theirs")
    caught = mine.send(text="Mine")
    assert (caught.status, caught.fields["text"], "Theirs" in caught.text) == (409, ["Mine"], True)
    assert mine.send(then="retire").status == 409
    assert draft_question(sums, "adding-0").text == "Theirs"
    caught.send()
    assert draft_question(sums, "adding-0").text == "Mine"


def test_a_new_question_sent_twice_is_added_once_and_a_copy_leaves_its_model(eve, sums):
    sheet = eve.open("question", like="adding-0")
    assert [sheet.send(text="Twin", other_notion="POWERS").status for _ in range(2)] == [200, 200]
    assert sums.questions.count() == 61
    assert draft_question(sums, sheet.fields["id"][0]).notions == ("powers",)
    assert draft_question(sums, "adding-0").text == "Question adding-0?"


def test_a_retired_question_is_still_graded_and_comes_back_as_it_was(eve, sums, cinq, phone, answer):
    before, sent = draft_question(sums, "adding-0"), answer("adding-0", "right", correct=False)
    sheet = eve.open("question", question="adding-0").send(then="retire")
    cinq("publish", "sums")
    assert "adding-0" not in [each.id for each in live_release(sums).open().text("adding").questions]
    phone.sync(sent)
    assert list(Record.objects.values_list("graded_by__item", "correct")) == [(before.item, True)]
    assert "adding-0" in eve.open("questions", retired=1, chapter="adding").text
    sheet.send()
    assert draft_question(sums, "adding-0") == before
    assert "adding-0" not in eve.open("questions", retired=1).text


def test_emptying_a_chapter_is_named_when_publishing_and_the_rest_still_plays(eve, sums, cinq):
    def ticks(chapter, count):
        return [f"{draft_question(sums, key).version} {key}" for key in (f"{chapter}-{n}" for n in range(count))]

    eve.client.post(eve.at("questions"), {"do": "retire", "ticked": ticks("adding", 12)})
    eve.client.post(eve.at("questions"), {"do": "move", "goal": "squares", "ticked": ticks("times", 10)})
    advice = "\n".join(cinq("publish", "sums")["advice"])
    assert "no quiz: adding" in advice
    assert "short quiz: times" in advice
    pools = live_release(sums).open().outline.pools
    assert ("adding" in pools, len(pools["times"]), len(pools["squares"])) == (False, 2, 22)


def test_ticked_questions_are_all_left_alone_if_one_has_changed(eve, sums):
    ticked = [f"{draft_question(sums, 'adding-0').version} adding-0", "old adding-1"]
    reply = eve.client.post(eve.at("questions"), {"do": "retire", "ticked": ticked}, follow=True)
    assert (b"nothing was done" in reply.content, sums.questions.count()) == (True, 60)


def test_search_finds_an_authors_words_and_not_how_they_are_stored(eve, sums):
    put(sums, question("found", "times", text=r'École: the correct "text" is $\frac{1}{2}$, 50%', kind="multiple"))
    for words in "école", "TEXT correct", r"\frac{1}", '"text"', "%", "found":
        assert ">1 question<" in eve.open("questions", words=words).text, words
    assert ">1 question<" in eve.open("questions", kind="multiple").text
    assert ">12 questions<" in eve.open("questions", chapter="adding").text
    assert "No question matches" in eve.open("questions", words="école", chapter="adding", page="x\0").text


def test_edits_to_different_fields_merge_and_a_conflict_names_each_field_that_differs(eve, sums):
    first, second, third = (eve.open("question", question="adding-0") for _ in range(3))
    first.send(difficulty="hard", chapter="times")
    assert second.send(text="Reworded").status == 200
    both = draft_question(sums, "adding-0")
    assert (both.text, both.difficulty, both.chapter) == ("Reworded", "hard", "times")
    caught = third.send(text="Mine", difficulty="medium")
    assert (caught.status, re.findall(r"(\w+): “(\w+)”", caught.text)) == (
        409,
        [("wording", "Reworded"), ("difficulty", "hard")],
    )
    caught.send()
    last = draft_question(sums, "adding-0")
    assert (last.text, last.difficulty, last.chapter) == ("Mine", "medium", "times")

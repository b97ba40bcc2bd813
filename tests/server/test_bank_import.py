"""Question banks into a draft, and corrected copies of them."""

from dataclasses import replace
from zipfile import ZipFile

import pytest

from notions.course.content import Notion
from notions.course.grading import is_correct
from notions.course.question import Choice
from notions.errors import Stale
from notions.formats.folder.zipped import zipped
from server.courses import importing
from server.courses.drafts import find_course, load_draft
from server.courses.editing import editing, put_questions, retire_questions
from server.courses.models import BankFile, Course
from server.courses.notions import edit_notion, merge_notions
from server.infra.merging import marks_of

CAPITAL = "What is the captial of France? {=Paris ~Lyon ~Nice}"
RIVER = "Which river flows through Cairo? {~Nile =Congo ~Niger}"
WHALE = "A whale is a mammal. {T}"
LEGS = "How many legs has a spider? {#8}"
METAL = "Which metal is liquid at room temperature? {=mercury}"
MOON = "Which planet has the moon Titan? {=Saturn ~Mars}"
FIRST = [CAPITAL, RIVER, WHALE, LEGS, METAL]
NAMINGS = {
    "unnamed": lambda place, text: text,
    "numbered": lambda place, text: f"::Q{place + 1}:: {text}",
    "all alike": lambda place, text: f"::Question:: {text}",
    "named": lambda place, text: f"::{text.split('{')[0].split()[-1][:-1]}:: {text}",
}


@pytest.fixture
def bank(cinq, tmp_path):
    """Call it to import some GIFT questions into the course `quiz`."""

    def send(questions, *options, name="bank.gift", naming="unnamed", category="World"):
        named = [NAMINGS[naming](*each) for each in enumerate(questions)]
        (tmp_path / name).write_text("\n\n".join([f"$CATEGORY: {category}"] * bool(category) + named) + "\n")
        return cinq("import", tmp_path / name, "--course", "quiz", *options)

    return send


def draft():
    return load_draft(find_course("quiz"))


def about(word):
    (question,) = (each for each in draft().questions if word in each.text)
    return question


def in_studio(question, **fields):
    with editing(find_course("quiz")) as row:
        put_questions(row, [replace(question, **fields)])


def counts(report):
    return report["added"], report["changed"], report["missing"], report["retired"]


def test_a_bank_makes_a_course_in_the_language_given_and_cannot_change_it_later(bank, cinq, tmp_path):
    bank(["Combien font trois demis ? {#1,500}"], "--language", "fr")
    assert draft().language == "fr"
    assert is_correct(about("demis"), ("1,5",), "fr")
    again = "import", tmp_path / "bank.gift", "--language"
    assert "is in “fr”" in cinq.refusal(*again, "de", "--course", "quiz")
    assert "such as en" in cinq.refusal(*again, "français", "--course", "other")


def test_categories_become_chapters_and_what_is_skipped_is_listed(bank):
    report = bank([CAPITAL, "Discuss. {}", "$CATEGORY: Animals", WHALE], "--grade", 9)
    assert [(chapter.title, chapter.grade) for chapter in draft().chapters] == [("World", 9), ("Animals", 9)]
    assert [question.chapter for question in draft().questions] == ["world", "animals"]
    assert ["line 5" in each["where"] for each in report["skipped"]] == [True]


@pytest.mark.parametrize("name", ["bank.gift", "bank (1).gift"])
def test_importing_twice_adds_nothing_even_with_a_question_that_the_file_repeats(bank, name):
    assert counts(bank([*FIRST, WHALE], category="")) == (6, 0, 0, 0)
    before = draft()
    assert counts(bank([*FIRST, WHALE], category="", name=name)) == (0, 0, 0, 0)
    assert draft() == before


@pytest.mark.parametrize("name", ["bank.gift", "final.gift"])
@pytest.mark.parametrize("naming", NAMINGS)
def test_a_corrected_file_keeps_each_id(bank, naming, name):
    bank(FIRST, naming=naming)
    words = ("France", "Cairo", "whale", "spider", "metal")
    before = {word: about(word) for word in words}
    typo, key = CAPITAL.replace("captial", "capital"), RIVER.replace("~Nile =", "=Nile ~")
    assert counts(bank([MOON, LEGS, key, WHALE, typo], naming=naming, name=name)) == (1, 2, 1, 0)
    assert {word: about(word).id for word in words} == {word: each.id for word, each in before.items()}
    assert "capital" in about("France").text
    assert about("France").item == before["France"].item
    assert [choice.text for choice in about("Cairo").choices if choice.correct] == ["Nile"]


def test_a_named_question_may_be_rewritten_whole(bank):
    bank(FIRST, naming="numbered")
    assert counts(bank([MOON, *FIRST[1:]], naming="numbered")) == (0, 1, 0, 0)
    assert about("Titan").id == "Q1"


@pytest.mark.parametrize("name", ["bank.gift", "other.gift"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (FIRST[:2], [MOON, METAL]),
        (["What is 2 + 3? {#5}", "What is 4 + 4? {#8}"], ["What is 1 + 4? {#5}", "What is 4 + 5? {#9}"]),
        (["The cat is a mammal. {T}"], ["The bat is a mammal. {T}"]),
        (
            [f"Which tense is “he {verb}”? {{=Past ~Present}}" for verb in ("ran", "sang")],
            [f"Which tense is “he {verb}”? {{=Past ~Present}}" for verb in ("ate", "slept")],
        ),
        (["7 is prime. {T}"], ["5 is prime. {T}"]),
        (["Which is a noun? {=cat ~run}"], ["Which is a noun? {=dog ~eat}"]),
        (["Name the capital of France. {=Paris}"], ["Name the capital of Spain. {=Madrid}"]),
    ],
)
def test_another_file_with_the_same_names_overwrites_nothing(bank, first, second, name):
    bank(first, naming="numbered")
    before = draft().questions
    assert counts(bank(second, naming="numbered", name=name)) == (len(second), 0, 0, 0)
    assert draft().questions[: len(first)] == before
    assert counts(bank(first, naming="numbered")) == (0, 0, 0, 0)


def test_a_selection_from_a_bank_is_not_its_correction_unless_that_is_said(bank):
    bank([*FIRST, MOON])
    assert counts(bank([WHALE], "--dry-run", name="short.gift")) == (0, 0, 0, 0)
    assert counts(bank([WHALE], "--corrects", "bank.gift", name="short.gift")) == (0, 0, 5, 0)


def test_work_done_in_the_studio_outlives_a_correction(bank):
    bank(FIRST)
    bank([MOON], name="space.gift", category="Space")
    find_course("quiz").chapters.filter(key="world").update(title="Our world")
    nile, congo, niger = about("Cairo").choices
    ours = {"notions": ("rivers",), "difficulty": "hard", "reserved": True, "order": "written", "chapter": "space"}
    in_studio(
        about("Cairo"), text="Cairo is on which river?", choices=(nile, congo, replace(niger, feedback="West.")), **ours
    )
    in_studio(about("spider"), choices=(Choice("9", True),))
    assert counts(bank(FIRST)) == (0, 0, 0, 0)
    bank(
        [
            CAPITAL,
            RIVER.replace("~Nile =", "=Nile ~"),
            WHALE,
            LEGS.replace("has a", "has every"),
            METAL,
            "Snow is hot. {F}",
        ]
    )
    assert {name: getattr(about("Cairo is on"), name) for name in ours} == ours
    assert about("Cairo").choices == (Choice("Nile", True), Choice("Congo"), Choice("Niger", feedback="West."))
    assert about("every spider").choices == (Choice("9", True),)
    assert about("Snow").chapter == "world"


def test_an_edit_in_the_studio_stands_against_the_file_until_the_file_is_chosen(bank):
    bank(FIRST)
    in_studio(about("France"), text="Name the capital of France.")
    corrected = [CAPITAL.replace("captial", "capital"), RIVER, WHALE, LEGS.replace("8", "9"), METAL]
    (doubt,) = bank(corrected)["doubts"]
    assert (about("France").text, about("spider").choices[0].text) == ("Name the capital of France.", "9")
    assert "the capital of France?" in dict(doubt["readings"])["file"]
    (change,) = bank(corrected, "--read", f"{doubt['name']}=file")["changes"]
    assert "wording that was made in the studio" in change["notes"][0]
    assert about("France").text == "What is the capital of France?"
    assert bank(corrected)["doubts"] == []


def test_a_question_moved_in_the_studio_stays_when_the_file_moves_it_elsewhere(bank):
    bank([*FIRST, "$CATEGORY: Space", MOON])
    in_studio(about("metal"), chapter="space")
    assert len(bank([*FIRST[:-1], "$CATEGORY: Chemistry", METAL, "$CATEGORY: Space", MOON])["doubts"]) == 1
    assert (about("metal").chapter, len(draft().chapters)) == ("space", 2)


@pytest.fixture(params=["out.gift", "out.xml", "out.zip", "out"])
def exported(request, cinq, bank, tmp_path):
    """Call it to export `quiz`. It returns a function that rewords the export and imports it."""

    def export():
        cinq("export", "quiz", path := tmp_path / about("France").version / request.param)

        def send(old, new, *options):
            if path.suffix == ".zip":
                with ZipFile(path) as archive:
                    files = {name: archive.read(name).replace(old, new) for name in archive.namelist()}
                path.write_bytes(zipped(files))
            else:
                for file in path.glob("questions/*") if path.is_dir() else [path]:
                    file.write_bytes(file.read_bytes().replace(old, new))
            doubts = cinq("import", path, "--course", "quiz", *options)["doubts"]
            return [doubt["name"] for doubt in doubts if doubt["name"].startswith("edit-")]

        return send

    bank(FIRST)
    BankFile.objects.all().delete()  # as if they were written in the studio
    return export


def test_an_edit_in_the_studio_stands_against_a_reworded_export_until_the_file_is_chosen(exported):
    send, doubt = exported(), f"edit-{about('France').id}"
    in_studio(about("France"), text="Name the captial of France.")
    exported()
    assert send(b"captial", b"capital") == send(b"has a", b"has one") == [doubt]
    assert (about("France").text, "one" in about("spider").text) == ("Name the captial of France.", True)
    send(b"", b"", "--read", f"{doubt}=file")
    assert about("France").text == "What is the capital of France?"
    assert send(b"capital", b"capital city") == []


def test_an_edit_in_the_studio_outlasts_an_export_that_corrects_another_question(exported):
    send = exported()
    in_studio(about("France"), text="Name the capital of France.")
    send(b"has a", b"has one")
    assert (about("France").text, "one" in about("spider").text) == ("Name the capital of France.", True)


def test_an_edit_that_the_export_already_held_is_not_asked_about(exported):
    exported()
    in_studio(about("France"), text="Name the captial of France.")
    in_studio(about("spider"), text="How many legs has one spider?")
    assert exported()(b"captial", b"capital") == []
    assert about("France").text == "Name the capital of France."


@pytest.mark.parametrize("is_remembered", [True, False])
def test_an_old_export_does_not_undo_a_later_edit(cinq, sums, tmp_path, is_remembered):
    cinq("export", "sums", file := tmp_path / "out.gift")
    first, second = load_draft(sums).questions[:2]
    with editing(sums):
        put_questions(sums, [edited := replace(first, text=f"{first.text} Think."), replace(second, explanation="So.")])
    if not is_remembered:
        sums.exports.all().delete()
    file.write_text(file.read_text().replace(second.text, f"{second.text} Quickly."))
    doubts = [doubt["name"] for doubt in cinq("import", file, "--course", "sums")["doubts"]]
    first, now = load_draft(sums).questions[:2]
    assert (first, now.explanation, f"edit-{first.id}" in doubts) == (edited, "So.", not is_remembered)
    assert not is_remembered or (now.text, doubts) == (f"{second.text} Quickly.", [])


def test_old_files_do_not_bring_back_a_merged_or_renamed_notion(cinq, tmp_path):
    def send(name, text):
        (tmp_path / name).write_text(text)
        cinq("import", tmp_path / name, "--course", "quiz")

    table = "chapter,title,grade,prerequisites,expected\na,A,6,,sums;adding\nb,B,7,Totals,halves\n"
    send("chapters.csv", table)
    merge_notions(row := find_course("quiz"), ["sums", "Totals"], "sums")
    merge_notions(row, ["sums", "adding"], "adding")
    for was, title in ("halves", "Halving"), ("Halving", "Dividing by two"):
        edit_notion(row, Notion("halves", title), marks_of(vars(Notion("halves", was))))
    cinq("export", "quiz", tmp_path / "folder")
    (settings := tmp_path / "folder" / "course.toml").write_text(settings.read_text().replace('"quiz"', '"Quiz"'))
    cinq("import", tmp_path / "folder", "--course", "quiz")
    send("chapters.csv", table)
    send("bank.csv", "Chapter,Question,Answer,Notions\nA,Add 1 and 1.,2,sums;Halving\n")
    assert [notion.id for notion in draft().notions] == ["adding", "halves"]
    tags = [(each.prerequisites, each.expected) for each in draft().chapters]
    assert (tags, about("Add").notions) == ([((), ("adding",)), (("adding",), ("halves",))], ("adding", "halves"))


def test_missing_questions_are_retired_on_request_and_come_back_as_themselves(bank):
    bank(FIRST)
    metal = about("metal")
    assert counts(bank(FIRST[:-1])) == (0, 0, 1, 0)
    assert counts(bank(FIRST[:-1], "--retire-missing")) == (0, 0, 0, 1)
    bank([MOON], name="space.gift")
    assert about("Titan").id != metal.id
    assert counts(bank(FIRST)) == (1, 0, 0, 0)
    assert about("metal") == metal


def test_a_question_retired_in_the_studio_comes_back_only_on_request(bank):
    bank(FIRST)
    whale = about("whale")
    with editing(find_course("quiz")) as row:
        retire_questions(row, [whale.id])
    assert (bank(FIRST)["left_retired"], len(draft().questions)) == (1, 4)
    bank(FIRST, "--bring-back")
    assert about("whale") == whale


def test_an_import_that_fails_halfway_or_meets_an_edit_leaves_nothing(bank, tmp_path, monkeypatch):
    bank(FIRST, "--dry-run")
    prepared = importing.prepare(tmp_path / "bank.gift", "quiz")
    with monkeypatch.context() as patch:
        patch.setattr(importing, "retire_questions", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            importing.carry_out("quiz", prepared, importing.Consent())
    assert not Course.objects.exists()
    bank(FIRST)
    with pytest.raises(Stale):
        importing.carry_out("quiz", prepared, importing.Consent())


def test_a_file_with_nothing_to_import_is_refused_with_its_reasons(cinq, tmp_path):
    (tmp_path / "essay.gift").write_text("Discuss. {}\n")
    assert "essay.gift, line 1" in cinq.refusal("import", tmp_path / "essay.gift", "--course", "quiz")
    assert not Course.objects.exists()


@pytest.mark.parametrize("name", ["out", "out.zip", "out.gift", "out.xml"])
def test_importing_an_export_changes_nothing(cinq, sums, tmp_path, name):
    before = load_draft(sums)
    with editing(sums) as row:
        put_questions(row, [replace(before.questions[0], id="late", text="Late?", notions=("sums",), reserved=True)])
    before = load_draft(sums)
    cinq("export", "sums", tmp_path / name)
    assert counts(cinq("import", tmp_path / name, "--course", "sums")) == (0, 0, 0, 0)
    assert load_draft(sums) == before


def test_a_copy_in_a_poorer_format_removes_nothing_that_it_cannot_say(cinq, tmp_path):
    table = tmp_path / "bank.csv"
    table.write_text(
        "Question,Choice A,Choice B,Answer,Difficulty\nWhich is a gas?,Neon,Iron,A,hard\nAnd not?,Air,Tin,B,\n"
    )
    cinq("import", table, "--course", "quiz")
    cinq("export", "quiz", copy := tmp_path / "copy.gift")
    for typed, corrected in ("a gas", "the gas"), ("the gas", "one gas"):
        copy.write_text(copy.read_text().replace(typed, corrected))
        assert counts(cinq("import", copy, "--course", "quiz")) == (0, 1, 0, 0)
        assert about(corrected).difficulty == "hard"


def test_repeats_that_differ_only_in_feedback_are_not_swapped(bank):
    repeats = [f"Which is a gas? {{=Neon#Well done, {number}. ~Iron}}" for number in range(12)]
    bank(repeats)
    assert counts(bank(repeats[::-1])) == (0, 0, 0, 0)


def test_an_export_may_be_corrected_and_imported_back(cinq, sums, tmp_path):
    cinq("export", "sums", path := tmp_path / "out.gift")
    path.write_text(path.read_text().replace("Question times-2?", "Questions times-2?"))
    changes = cinq("import", path, "--course", "sums")["changes"]
    assert [(each["question"], each["status"]) for each in changes] == [("times-2", "changed")]
    assert {each.id: each.difficulty for each in load_draft(sums).questions}["times-2"] == "hard"


@pytest.mark.parametrize("target", ["mine", "mine/notes.gift"])
def test_an_export_writes_over_nothing(cinq, sums, tmp_path, target):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.gift").write_text("Mine.")
    assert "exists already" in cinq.refusal("export", "sums", tmp_path / target)
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["Mine."]

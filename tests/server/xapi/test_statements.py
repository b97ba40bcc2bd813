"""What statements say. Expected values follow xAPI 1.0.3, part two."""

import json
from dataclasses import replace

import pytest

from notions.course.question import Choice
from server.accounts.models import Origin, User
from server.courses.editing import editing, put_questions
from server.courses.models import Course
from server.integrations.xapi.models import NamingKey
from server.integrations.xapi.names import Names
from server.releases.models import Release
from tests import builders

A, B, C = Choice("a", True), Choice("b", True), Choice("c")
YES, NO = Choice("True"), Choice("False", True)
CAT, DOG = Choice("cat", True, match="chat"), Choice("dog", True, match="chien")


def pairs(*chosen, sign="[.]"):
    return sorted(f"{prompt.id}{sign}{match.match_id}" for prompt, match in chosen)


@pytest.fixture
def asked(sums, phone, answer):
    """Call it to add a question and answer it."""

    def ask(kind, choices, response, **fields):
        question = builders.question("new", kind=kind, choices=choices, **fields)
        with editing(sums):
            put_questions(sums, [question])
        phone.sync(answer() | {"question": "new", "version": question.version, "response": response})

    return ask


@pytest.mark.parametrize(
    ("kind", "choices", "given", "interaction", "patterns", "response", "success"),
    [
        ("single", (A, B, C), [C.id], "choice", [A.id, B.id], C.id, False),
        ("multiple", (A, B, C), [B.id, A.id], "choice", [both := "[,]".join(sorted([A.id, B.id]))], both, True),
        ("truefalse", (YES, NO), [YES.id], "true-false", ["false"], "true", False),
        ("numeric", (Choice("0.8", True),), ["3/4"], "numeric", ["0.7[:]0.9"], "0.75", True),
        ("short", (Choice("Paris", True),), ["paris"], "fill-in", ["{case_matters=false}Paris"], "paris", True),
        (
            "matching",
            (CAT, DOG),
            pairs((CAT, DOG), (DOG, CAT), sign=":"),
            "matching",
            ["[,]".join(pairs((CAT, CAT), (DOG, DOG)))],
            "[,]".join(pairs((CAT, DOG), (DOG, CAT))),
            False,
        ),
    ],
)
def test_each_kind_of_question(asked, exported, kind, choices, given, interaction, patterns, response, success):
    asked(kind, choices, given, tolerance=0.1 * (kind == "numeric"))
    (statement,) = exported("--typed")
    definition = statement["object"]["definition"]
    assert (definition["interactionType"], definition["correctResponsesPattern"]) == (interaction, patterns)
    assert statement["result"] == {"success": success, "response": response}
    lists = {"choice": {"choices"}, "matching": {"source", "target"}}.get(interaction, set())
    assert definition.keys() & {"choices", "source", "target"} == lists


def test_a_sitting_and_its_answers_share_a_registration_and_name_nobody(phone, answer, end, exported):
    lesson = {"kind": "lesson_read", "id": "0" * 32, "course": "sums", "time": 1.0, "chapter": "adding", "lesson": 1}
    phone.sync(
        answer(seconds=75.126, time=1_700_000_000.25), answer("adding-1", "skip"), end(strategy="revision"), lesson
    )
    first, skip, ended = statements = exported()

    assert (first["timestamp"], first["result"]["duration"]) == ("2023-11-14T22:13:20.250Z", "PT75.13S")
    assert skip["result"] == {"success": False, "extensions": {"https://cinq.invalid/xapi/skipped": True}}
    assert ended["result"]["score"] == {"scaled": 0.2, "raw": 1, "min": 0, "max": 5}
    assert [each["verb"]["id"].rpartition("/")[2] for each in statements] == ["answered", "answered", "completed"]
    assert first["context"]["registration"] == ended["context"]["registration"]
    assert first["context"]["contextActivities"]["parent"][0]["id"] == ended["object"]["id"]
    assert first["actor"].keys() == {"objectType", "account"}
    assert not any(word in json.dumps(statements) for word in ('"ada"', "7A", phone.user.public_id.hex))


@pytest.mark.parametrize("purpose", ["placement", "review", "practice", "test"])
def test_other_sittings_are_their_answers_parents_and_keep_their_titles(phone, answer, end, exported, purpose):
    shared = {"purpose": purpose, "assignment": "a" * 32 * (purpose == "test")}
    phone.sync(answer(**shared), end(chapter="", title="Retake for Ada", **shared))
    answered, ended = exported()
    assert answered["context"]["contextActivities"]["parent"][0]["id"] == ended["object"]["id"]
    assert "Retake" not in json.dumps(ended)


def test_the_score_follows_the_servers_verdicts_and_not_the_phones(phone, answer, end, exported):
    phone.sync(answer(pick="wrong", correct=True), answer("adding-1", position=1), end(right=2))
    assert exported()[-1]["result"]["score"]["raw"] == 1


@pytest.mark.parametrize("kind", ["short", "numeric", "single"])
def test_typed_text_stays_in_the_school_unless_asked_for(asked, exported, kind):
    asked(kind, (Choice("1", True), Choice("2", kind != "single")), ["I am Ada"])
    assert "I am Ada" not in json.dumps(exported())
    assert ("I am Ada" in json.dumps(exported("--typed"))) == (kind == "short")


def test_a_number_is_read_in_the_language_that_it_was_typed_in(asked, exported):
    Release.objects.update(language="fr")
    asked("numeric", (Choice("1.5", True),), ["1,500"])
    assert exported("--typed")[0]["result"] == {"success": True, "response": "1.5"}


def test_a_question_reserved_for_tests_gives_away_neither_words_nor_key(asked, exported):
    asked("single", (A, C), [A.id], reserved=True)
    assert exported()[0]["object"]["definition"].keys() == {"type", "interactionType"}


def test_odd_records_still_make_valid_statements(phone, answer, end, exported):
    Course.objects.update(language="not a tag")
    odd = answer(time=-5.0, seconds=-3.0, sitting="") | {"question": "a b/é\0?#", "version": ""}
    phone.sync(odd, answer(course="gone", seconds=1e300), end(right=0, asked=0, chapter="\0 <>", sitting="second"))
    undated, lost, empty = exported()
    assert "timestamp" not in undated
    assert undated["result"] == lost["result"] == {"extensions": {"https://cinq.invalid/xapi/ungraded": 1}}
    assert empty["result"] == {"completion": True, "score": {"scaled": 0, "raw": 0, "min": 0, "max": 5}}
    assert len(exported("--course", "sums")) == 2


def test_imported_answers_and_simulated_students_are_left_out_or_marked(cinq, phone, answer, exported, tmp_path):
    (tmp_path / "old.csv").write_text("student,item,correct\nada,adding-0,1\nstranger,adding-0,0\n")
    cinq("import-answers", tmp_path / "old.csv", "--course", "sums")
    phone.sync(answer())
    assert (len(exported()), len(exported("--imported"))) == (1, 3)
    User.objects.filter(username="ada").update(origin=Origin.SIMULATED)
    marked = exported("--simulated") + exported("--imported")
    assert [each["context"]["extensions"]["https://cinq.invalid/xapi/origin"] for each in marked] == [
        "simulated",
        "imported",
    ]


def test_names_depend_on_the_schools_key_and_survive_its_table(phone, answer, exported, settings):
    phone.sync(answer())
    before = exported()
    names = Names.of_school()
    assert replace(names, key=b"another").pseudonym(phone.user.public_id) != before[0]["actor"]["account"]["name"]
    NamingKey.objects.all().delete()  # as a backup from before the first statement has it
    assert exported() == before
    settings.SECRET_KEY = "that of another server on the same database"
    assert exported() == before


def test_the_file_is_private_and_replaces_nothing(cinq, sums, tmp_path):
    cinq("export-statements", path := tmp_path / "out.jsonl")
    assert path.stat().st_mode & 0o077 == 0
    assert "exists already" in cinq.refusal("export-statements", path)
    assert "no folder" in cinq.refusal("export-statements", tmp_path / "nowhere" / "out.jsonl")
    assert "geography" in cinq.refusal("export-statements", tmp_path / "other.jsonl", "--course", "geography")

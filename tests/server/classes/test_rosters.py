"""Filling a class, and its sign-in cards."""

from django.contrib.auth import authenticate
from django.db import connection
from django.test.utils import CaptureQueriesContext

from server.accounts.models import User
from server.accounts.reset_codes import use_code
from server.classes import editing

TWINS = "Nom;Prénom\nDupont;Zoé\nMartin;Léo\nMartin;Léo\n"


def everyone():
    return list(User.objects.order_by("pk").values_list("username", "name", "password", "classes"))


def test_a_preview_changes_nothing_and_a_double_click_adds_each_student_once(tutor):
    preview = tutor.preview(TWINS)
    assert (tutor.listed, "2 students have this name" in preview.text) == ({"ada": "ada"}, True)
    assert [tutor.confirm(preview).status_code for _ in range(2)] == [302, 302]
    assert tutor.listed == {
        "ada": "ada",
        "zoe.dupont": "Zoé Dupont",
        "leo.martin": "Léo Martin",
        "leo.martin2": "Léo Martin",
    }


def test_an_export_or_the_same_names_respelt_change_nothing(tutor):
    tutor.add(TWINS)
    tutor.add('Name,Username\n"=SUM(A1), Jr",-dash\n李 伟,\nJames Bond,007\n')
    tutor.school_class.members.add(
        User.objects.create(username="sums/17", name="17", role="student", origin="imported")
    )
    assert tutor.preview("Username\nsums/18\n").status_code == 400
    before, exported = everyone(), tutor.open("roster_csv").text
    assert "'=SUM" in exported
    for text in exported, TWINS, 'Name\n"DUPONT, Zoe"\nléo martin\n', "Username\nADA\n":
        assert tutor.preview(text).context["plan"].changes == []
        tutor.add(text)
    assert everyone() == before


def test_peter_and_peter_in_capitals_are_not_two_pupils(tutor):
    for text in "Name,Username\nPeter,peter\nPete,ＰＥＴＥＲ\n", "Name\nPeter Pan\nPETER PAN\n":
        refused = tutor.preview(text)
        assert (refused.status_code, refused.context["faults"][0][:6]) == (400, "Row 3:")


def test_a_known_username_is_renamed_and_nobody_is_taken_out(tutor):
    tutor.add("Name\nLi Wei\n")
    tutor.add("Name,Username\nAda Lovelace,ADA\n")
    assert tutor.listed == {"ada": "Ada Lovelace", "li.wei": "Li Wei"}


def test_a_stale_preview_is_shown_again(tutor, stranger):
    preview = tutor.preview(TWINS)
    stranger.add("Name\nZoé Dupont\n")
    again = tutor.confirm(preview)
    assert (again.status_code, "zoe.dupont2" in again.text, len(tutor.listed)) == (409, True, 1)


def test_naming_another_classes_student_or_staff_gains_nothing(tutor, stranger):
    before, eve = everyone(), User.objects.get(username="eve").pk
    assert tutor.preview("Name,Username\nEve,EVE\n").status_code == 400
    assert tutor.preview("Username\nstranger\n").status_code == 400
    assert tutor.send("add_student", name="Eve", username="eve").status_code == 400
    assert tutor.confirm(stranger.preview("Username\neve\n")).status_code == 400
    for page in "reset_code", "cards", "take_out", "move":
        assert tutor.send(page, student=eve, batch="b" * 32, address="school.test", sure="").status_code == 400
    assert everyone() == before
    tutor.add("Name\nEve\n")
    assert (set(tutor.listed), set(stranger.listed)) == ({"ada", "eve2"}, {"eve"})


def test_an_admin_brings_in_a_student_only_under_their_own_name(admin, stranger):
    assert admin.preview("Name,Username\nSomeone Else,eve\n").status_code == 400
    admin.add("Name,Username\nEve,eve\n")
    assert "eve" in admin.listed


def test_adding_one_student_twice_makes_one_and_renames_nobody(tutor):
    assert [tutor.send("add_student", name="Li Wei").status_code for _ in range(2)] == [302, 400]
    refused = tutor.send("add_student", name="Typed Name", username="ada")
    assert (refused.status_code, 'value="Typed Name"' in refused.text) == (400, True)
    assert tutor.listed == {"ada": "ada", "li.wei": "Li Wei"}


def print_cards(desk, batch):
    students = list(desk.school_class.students.values_list("pk", flat=True))
    sheet = desk.send("cards", student=students, batch=batch * 32, address="192.0.2.7:8000")
    return {card["invitation"].username: card["password"] for card in sheet.context["cards"]}


def test_a_reload_keeps_the_cards_a_reprint_replaces_them_and_neither_locks_anyone_out(tutor, phone):
    tutor.add("Name\nLi Wei\n")
    adas = User.objects.get(username="ada").password
    first = print_cards(tutor, "a")
    assert (first["ada"], print_cards(tutor, "a")) == (None, first)
    assert authenticate(username="li.wei", password=first["li.wei"])
    second = print_cards(tutor, "b")
    assert [bool(authenticate(username="li.wei", password=each["li.wei"])) for each in (first, second)] == [False, True]
    assert User.objects.get(username="ada").password == adas
    phone.sync()


def test_a_reset_code_from_the_list_lets_the_student_choose_a_password(tutor):
    code = tutor.send("reset_code", student=tutor.school_class.students.get().pk).context["code"]
    assert use_code("ada", code, "a-new-password-42", "192.0.2.1").username == "ada"


def test_three_hundred_students_cost_no_hashing_and_no_more_queries(tutor):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in "students", "cards", "settings", "roster_csv":
                assert tutor.open(page).status_code == 200
            assert tutor.get("/classes/").status_code == 200
        return len(made)

    few = queries()
    tutor.add("Name\n" + "".join(f"Pupil {number}\n" for number in range(300)))
    tutor.open("students")  # shows the message
    assert (queries(), len(tutor.listed)) == (few, 301)
    assert [each.username for each in tutor.school_class.students if each.has_usable_password()] == ["ada"]


def test_a_large_class_gets_its_cards_in_several_goes(tutor):
    tutor.add("Name\n" + "".join(f"Pupil {number}\n" for number in range(130)))
    rows = tutor.open("cards").context["students"]
    assert sum(row["ticked"] for row in rows) == 120
    refused = tutor.send("cards", student=[row["pk"] for row in rows], batch="b" * 32, address="school.test")
    assert (refused.status_code, "at most 120" in refused.text) == (400, True)


def test_the_command_previews_then_adds_and_can_give_passwords(cinq, tutor, tmp_path):
    (path := tmp_path / "list.csv").write_text("Name,Username\nLi Wei,\nada,ada\n")
    cinq("import-roster", path, "--class", "7a", "--dry-run")
    assert len(tutor.listed) == 1
    li, ada = cinq("import-roster", path, "--class", "7a", "--passwords")["students"]
    assert (bool(authenticate(username="li.wei", password=li["password"])), ada["password"]) == (True, None)
    other = editing.create("7A", 7, [], [])
    assert f"#{other.pk} (no tutor)" in cinq.refusal("import-roster", path, "--class", "7A")
    assert cinq("import-roster", path, "--class", f"#{other.pk}", "--dry-run")["students"][1]["change"] == "joins"

"""Making, changing and archiving a class, and moving its students."""

import pytest

from server.accounts.models import Origin
from server.classes import editing, signing_up
from server.classes.enrolment import enrol, take_out
from server.classes.models import SchoolClass
from server.traces.models import Record


def test_two_tutors_may_each_have_a_7a_but_one_may_not_have_two(tutor, stranger):
    assert stranger.post("/classes/", {"name": "7A", "grade": 7}).status_code == 302
    refused = tutor.post("/classes/", {"name": "7a", "grade": 9})
    assert (refused.status_code, 'value="9"' in refused.text) == (400, True)
    tutor.send("settings", do="archive")
    assert tutor.post("/classes/", {"name": "7A", "grade": 7}).status_code == 302
    assert tutor.send("settings", do="bring_back").status_code == 400
    assert tutor.post("/classes/", {"name": "9Z", "grade": 21}).status_code == 400


def test_a_tutor_gives_only_the_courses_that_an_admin_allowed(stranger, sums):
    stranger.post("/classes/", {"name": "9C", "grade": 9, "course": sums.pk})
    assert stranger.send("settings", do="add_course", course=sums.pk).status_code == 400
    assert [each.name for each in sums.classes.all()] == ["7A"]
    sums.tutors.add(stranger.user)
    stranger.send("settings", do="add_course", course=sums.pk)
    assert stranger.school_class.courses.get() == sums


def test_a_co_tutor_gains_the_class_and_the_last_tutor_cannot_leave(tutor, stranger):
    assert tutor.send("settings", do="drop_tutor", tutor=tutor.user.pk).status_code == 400
    tutor.send("settings", do="add_tutor", tutor=stranger.user.pk)
    assert tutor.send("settings", do="drop_tutor", tutor=tutor.user.pk)["Location"] == "/classes/"
    assert tutor.open("students").status_code == 404
    assert stranger.get(f"/classes/{tutor.school_class.pk}/students/").status_code == 200


def test_a_join_code_works_until_it_is_renewed_or_closed(tutor):
    def press(**button):
        tutor.send("join_code", **button)
        return SchoolClass.objects.get().join_code

    first, second = press(), press()
    typed = second.lower().replace("-", " ")
    assert (signing_up.class_with(first), signing_up.class_with(typed)) == (None, tutor.school_class)
    press(close="")
    assert (signing_up.class_with(second), signing_up.class_with("")) == (None, None)


def assert_still_graded(phone, answer):
    phone.sync(answer(pick="wrong", correct=True))
    assert Record.objects.get().correct is False


def test_an_archived_class_gives_nothing_but_unsent_answers_are_still_graded(tutor, phone, answer):
    tutor.send("settings", do="archive")
    reply = phone.sync()
    assert (reply["grade"], reply["courses"]) == (None, [])
    assert_still_graded(phone, answer)
    tutor.send("settings", do="bring_back")
    assert phone.sync()["grade"] == 7


def test_answers_to_a_removed_course_are_still_graded(tutor, sums, phone, answer):
    tutor.send("settings", do="drop_course", course=sums.pk)
    assert phone.sync()["courses"] == []
    assert_still_graded(phone, answer)


def test_a_student_moves_only_to_the_tutors_own_class_and_keeps_their_answers(tutor, stranger, phone, answer):
    own = editing.create("9C", 9, [], [tutor.user])
    assert tutor.send("move", student=phone.user.pk, **{"class": stranger.school_class.pk}).status_code == 400
    tutor.send("move", student=phone.user.pk, **{"class": own.pk})
    assert (tutor.listed, phone.sync()["grade"]) == ({}, 9)
    assert_still_graded(phone, answer)


def test_taking_a_student_out_asks_first(tutor, phone):
    tutor.send("take_out", student=phone.user.pk)
    assert len(tutor.listed) == 1
    tutor.send("take_out", student=phone.user.pk, sure="")
    assert tutor.listed == {}


def test_last_years_tutor_has_no_hold_on_a_student_who_is_now_anothers(tutor, stranger, admin):
    ada, own = tutor.school_class.students.get().pk, editing.create("9C", 9, [], [tutor.user])
    tutor.send("settings", do="archive")
    assert [each.pk for each in editing.reachable_by(tutor.user)] == [ada]
    admin.send("move", student=ada, **{"class": stranger.school_class.pk})
    assert "ada" in stranger.listed
    for page in "reset_code", "cards", "move", "settings":
        fields = {"student": ada, "class": own.pk, "batch": "b" * 32, "address": "school.test", "do": "bring_back"}
        assert tutor.send(page, **fields).status_code == 400, page
    tutor.school_class = own
    assert tutor.preview("Username\nada\n").status_code == 400


@pytest.mark.parametrize("since", ["another class ended", "taken out of another", "left the school", "imported"])
def test_an_old_class_is_no_way_back_to_a_student_who_has_moved_on(tutor, stranger, admin, sums, since):
    ada, own = tutor.school_class.students.get(), editing.create("9C", 9, [], [tutor.user])
    editing.archive(tutor.school_class, 1000.0)
    if since == "left the school":
        SchoolClass.objects.filter(archived=True).update(left_school=True)
    else:
        enrol(stranger.school_class, ada)
    if since == "another class ended":
        editing.archive(stranger.school_class)
    elif since == "taken out of another":
        stranger.school_class.courses.add(sums)
        take_out(stranger.school_class, ada)
    elif since == "imported":
        tutor.school_class.students.update(origin=Origin.IMPORTED)
    move = {"student": ada.pk, "class": own.pk}
    assert (tutor.send("move", **move).status_code, tutor.send("settings", do="bring_back").status_code) == (400, 400)
    assert not editing.reachable_by(tutor.user)
    assert admin.send("move", **move).status_code == 302

"""The step from one school year to the next."""

import pytest

from server.classes import editing
from server.classes.enrolment import enrol
from server.classes.models import SchoolClass
from server.classes.year_end import next_name

PAGE = "/school/year-end/"


def classes():
    return list(SchoolClass.objects.order_by("pk").values_list("name", "grade", "archived"))


def previewed(admin, **changed):
    """The form that the preview holds, from the page's own defaults."""
    form = {}
    for each in admin.get(PAGE).context["step"].changes:
        fate, name = changed.get(f"of_{each.school_class.name}", (each.fate, each.name))
        form |= {f"fate-{each.school_class.pk}": fate, f"name-{each.school_class.pk}": name}
    preview = admin.post(PAGE, form | {"preview": ""})
    return preview, form | {"run": "", "mark": preview.context["step"].mark}


def test_classes_go_up_the_oldest_leave_and_a_double_click_counts_once(admin, tutor, stranger, phone):
    preview, form = previewed(admin)
    assert ("1 leaver" in preview.text, classes()) == (True, [("7A", 7, False), ("8B", 8, False)])
    assert [admin.post(PAGE, form).status_code for _ in range(2)] == [302, 302]
    assert classes() == [("7A", 7, True), ("8B", 8, True), ("8A", 8, False)]
    assert {each.username for each in SchoolClass.objects.current().get().members.all()} == {"ada", "tutor"}
    reply = phone.sync()
    assert (reply["grade"], [each["course"] for each in reply["courses"]]) == (8, ["sums"])
    (row,) = admin.get(f"{PAGE}leavers/?csv").text.splitlines()[1:]
    assert row.startswith("Eve,eve,8B,")
    assert "last run on" in admin.get(PAGE).text


def test_a_class_that_is_regrouped_raises_its_students_grade(admin, stranger, phone):
    admin.post(PAGE, previewed(admin, of_7A=("regroup", ""), of_8B=("stay", ""))[1])
    assert (classes(), phone.sync()["grade"]) == ([("7A", 7, True), ("8B", 8, False)], 8)
    assert not admin.get(f"{PAGE}leavers/").context["page"]


def test_a_student_who_is_also_in_a_class_that_goes_on_is_no_leaver(admin, stranger):
    enrol(admin.school_class, *stranger.school_class.students)
    preview, form = previewed(admin)
    admin.post(PAGE, form)
    assert (preview.context["step"].leavers, len(admin.get(f"{PAGE}leavers/").context["page"])) == ([], 0)


def test_a_change_after_the_preview_stops_the_step(admin, stranger):
    _, form = previewed(admin)
    stranger.add("Name\nLi Wei\n")
    assert (admin.post(PAGE, form).status_code, classes()) == (409, [("7A", 7, False), ("8B", 8, False)])


def test_a_school_of_600_classes_can_send_the_form(admin):
    others = {f"{field}-{number}": "" for field in ("fate", "name") for number in range(1000, 1600)}
    assert admin.post(PAGE, previewed(admin)[1] | others).status_code == 302


def test_one_class_that_cannot_go_up_stops_them_all(admin, tutor):
    editing.create("7B", 7, [], [tutor.user])
    preview, form = previewed(admin, of_7B=("up", "8a"))
    assert (preview.status_code, "already has a class" in preview.text) == (400, True)
    assert (admin.post(PAGE, form).status_code, classes()) == (400, [("7A", 7, False), ("7B", 7, False)])


@pytest.mark.parametrize(
    ("name", "grade", "expected"),
    [("Year 9 set 2", 9, "Year 10 set 2"), ("5ème B", 7, "4ème B"), ("6e2", 6, "5e2"), ("Room 17", 7, "Room 17")],
)
def test_next_years_name_follows_the_schools_habit(name, grade, expected):
    assert next_name(SchoolClass(name=name, grade=grade)) == expected


def test_both_tutors_of_a_student_can_place_them_after_the_step(admin, tutor, stranger):
    enrol(stranger.school_class, ada := tutor.school_class.students.get())
    admin.post(PAGE, previewed(admin, of_7A=("regroup", ""), of_8B=("regroup", ""))[1])
    assert [ada in editing.reachable_by(each.user) for each in (tutor, stranger)] == [True, True]

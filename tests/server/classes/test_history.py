"""One account for one child, and steps that ask first and can be undone."""

from django.test import Client

from server.accounts import journal
from server.accounts.models import StaffAction, User
from server.classes.models import SchoolClass
from server.insights.reports.renewal import renew_cards
from tests.server.classes.conftest import person
from tests.server.classes.test_year_end import PAGE, previewed


def test_a_roster_of_names_after_regrouping_brings_back_the_same_children(admin, tutor, stranger):
    admin.post(PAGE, previewed(admin, of_8B=("regroup", ""), of_7A=("stay", ""))[1])
    preview = admin.preview("Name\nEve\n")
    assert "Is row 2 the same child?" in preview.text
    admin.send("roster", kept=preview.context["kept"], mark=preview.context["plan"].mark, **{"read:row-2": "eve"})
    assert (set(tutor.listed), User.objects.filter(name="Eve").count()) == ({"ada", "eve"}, 1)


def test_a_class_archived_early_still_has_its_year_end_and_leavers_are_erased_at_once(admin, stranger):
    stranger.send("settings", do="archive")
    admin.post(PAGE, previewed(admin, of_8B=("leave", ""))[1])
    stranger.send("settings", do="bring_back")
    stranger.send("settings", do="archive")
    mark = (page := admin.get(f"{PAGE}leavers/")).context["mark"]
    assert [each.username for each in page.context["page"]] == ["eve"]
    assert admin.post(f"{PAGE}leavers/", {"mark": mark, "count": "2"}).status_code == 400
    admin.post(f"{PAGE}leavers/", {"mark": mark, "count": "1"})
    assert list(User.objects.filter(role="student").values_list("username", flat=True)) == ["ada"]


def test_removing_a_course_asks_first_is_logged_and_is_undone_by_its_tutor_alone(admin, tutor, stranger, sums):
    page, fields = f"/classes/{tutor.school_class.pk}/settings/", {"do": "drop_course", "course": sums.pk}
    assert ('name="sure"' in tutor.post(page, fields).text, sums.classes.count()) == (True, 1)
    tutor.post(page, fields | {"sure": ""})
    line = StaffAction.objects.get(by=tutor.user)
    logs = [each.get("/account/log/").context["page"] for each in (tutor, admin, stranger)]
    assert [line in each for each in logs] == [True, True, False]
    stranger.post("/account/log/", {"step": line.pk})
    assert not sums.classes.exists()
    tutor.post("/account/log/", {"step": line.pk})
    assert sums.classes.get() == tutor.school_class


def test_namesakes_are_told_apart_on_the_pages_that_list_them(tutor, phone, answer):
    phone.sync(answer())
    twin = person("ada2")
    User.objects.filter(username__startswith="ada").update(name="Ada Same")
    SchoolClass.objects.get().members.add(twin)
    renew_cards.call()
    for page in "assignments/set/?kind=test", "":
        assert "Ada Same (ada2)" in tutor.get(f"/classes/{tutor.school_class.pk}/{page}").text


def test_sessions_do_not_come_back_with_the_right_to_sign_in(admin, tutor):
    page = f"/school/staff/member/?member={tutor.user.pk}"
    for active in False, True:
        admin.post(page, admin.get(page).context["form"].initial | {"active": active, "sure": ""})
    (again := Client()).force_login(User.objects.get(pk=tutor.user.pk))
    assert [each.get("/classes/").status_code for each in (tutor, again)] == [302, 200]


def test_an_erasure_leaves_no_part_of_a_username_that_begins_with_the_name(cinq):
    cinq("add-user", "zoe.martin", "--name", "zoe")
    line = journal.note(None, "Moved zoe (zoe.martin).")
    cinq("erase-student", "zoe.martin", "--yes")
    line.refresh_from_db()
    assert line.words == "Moved [erased] ([erased])."

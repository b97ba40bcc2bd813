"""Class codes and reset codes in the real app, by touch, against a real server."""

from mobile_app.device.pin import Pin
from mobile_app.screens.places import ToSettings
from tests.mobile_app.looking import go, main_action
from tests.mobile_app.playing import take_quiz

PASSWORD = "violet ladder 9"
ANSWERS = "SELECT username, count(*) FROM traces_record JOIN accounts_user u ON u.id = student_id WHERE kind = 'answer'"


def choose(finger, password, again=None):
    finger.type("new_password", password)
    finger.type("password_again", again or password)
    finger.tap(main_action(finger))


def test_a_child_with_a_reset_code_keeps_their_unsent_answers_and_so_does_a_classmate(school, phone, launch):
    ada, ben = phone(), phone(username="ben")
    for study in ada, ben:
        take_quiz(study)
        Pin(study.profile.store).set("2468")
    code = school.cinq("reset-code", "ada")["reset_code"]
    with launch() as finger:
        for words in "ada", "I forgot my PIN", "I forgot my password":
            finger.tap(words)
        finger.type("own_code", "AAAA-AAAA")
        choose(finger, PASSWORD)
        finger.find("That code is not for that username")
        assert (ada.profile.store.unsent_answers(), school.query(f"{ANSWERS} GROUP BY 1")) == (5, [])
        finger.type("own_code", code.lower())
        finger.tap("Save my password")
        finger.wait_until(lambda: ada.profile.store.unsent_answers() == 0, "the sync")
        assert school.query(f"{ANSWERS} GROUP BY 1") == [("ada", 5)]
        assert not finger.app.student.history.can_go_back
    assert [Pin(each.profile.store).is_set for each in (ada, ben)] == [False, True]
    assert ben.profile.store.unsent_answers() == 5


def test_a_newcomer_joins_with_a_class_code_then_changes_their_password(school, launch):
    school.query("UPDATE classes_schoolclass SET join_code = 'ABCD-2345'")
    with launch() as finger:
        finger.tap("I have a class code")
        finger.find("First fill in your school's address")
        finger.type("address", school.server.address)
        finger.type("code", "abcd 2345")  # the school code's box, by mistake
        finger.tap("I have a class code")
        for field, text in ("name", "Zoé"), ("username", "ADA"):
            finger.type(field, text)
        choose(finger, PASSWORD, "a slip")
        finger.find("not the same")
        choose(finger, PASSWORD)
        finger.find("That username is taken")
        finger.type("username", "zoe")
        finger.tap("Join the class")
        finger.find("Arithmetic")

        go(finger, ToSettings())
        finger.tap("My password")
        finger.type("password", PASSWORD)
        choose(finger, "green window 4")
        finger.tap("Done")
        finger.tap("Join a class")
        finger.type("class_code", "ABCD-2345")
        finger.tap("Join the class")
        finger.find("You are in 7A")
    assert school.request("/api/sign-in", {"username": "zoe", "password": "green window 4"})[0] == 200

"""A pairing code in the real app, by touch, against a real server with its own certificate."""

from mobile_app.screens.places import ToSettings
from notions.invitation import Invitation
from tests.mobile_app.looking import go

ISSUE = "from server.accounts.pairing_codes import issue_code; print(issue_code(User.objects.get(username='ada')))"


def test_a_pairing_code_signs_a_phone_in_and_goes_only_to_the_schools_own_server(school, launch):
    with school.new_server(self_signed=True) as server:
        code = school.run("manage", "shell", "--command", ISSUE).stdout.split()[-1]
        card = school.cinq("card", "ada")
        with launch() as finger:
            finger.type("address", server.address)
            finger.type("code", code)  # the school code's box, by mistake
            finger.tap("I have a pairing code")
            finger.tap("Sign in")
            finger.find("type the school code")
            finger.back()
            finger.type("address", Invitation(card["address"], card["code"]).link)
            finger.tap("I have a pairing code")
            finger.type("own_code", "AAAA-AAAA")
            finger.tap("Sign in")
            finger.find("wrong, used or too old")
            finger.type("own_code", code.lower())
            finger.tap("Sign in")
            finger.find("Arithmetic")
            go(finger, ToSettings())
            assert ("My PIN" in finger.words(), "My password" in finger.words()) == (True, False)

"""Opinions by touch, in the real window and with no network."""

from mobile_app.device.study import DeviceStudy
from mobile_app.screens.commands import Follow
from mobile_app.screens.studying.performing import perform
from notions.learner.records import Opinion, SurveyReply
from tests.mobile_app.holding import install, student
from tests.mobile_app.playing import take_quiz


def test_a_student_says_that_a_suggestion_helped_and_answers_the_survey_offline(offline, tmp_path):
    install(profile := student(tmp_path / "phone", ""))
    profile.store.set("surveys", {"sums": "spring"})
    take_quiz(study := DeviceStudy(profile, "sums"))
    offer = study.learner.past.last_offer
    perform(study, Follow(offer.sitting, offer.chapters[1], 2), {})
    take_quiz(study, offer.chapters[1])

    with offline() as finger:
        finger.wait_for_the_engine()
        finger.tap("My last result")
        finger.tap("Yes, it helped")
        finger.find("Thank you.")
        finger.back()
        finger.tap("Tell us what you think")
        questions = [each for each in finger.screen.walk() if hasattr(each, "options")]
        for question, point in zip(questions, "43212", strict=True):
            finger.tap(question.options[point])
        finger.tap("Send")
        finger.tap("Done")
        assert "Tell us what you think" not in finger.words()

    assert {each.helped for each in study.records_of_kind(Opinion)} == {None, True}
    assert [each.points for each in study.records_of_kind(SurveyReply)] == [(4, 3, 2, 1, 2)]
    profile.store.close()

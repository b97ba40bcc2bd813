"""Refit, publish and roll back, on simulated answers."""

import numpy as np
import pytest

from notions.course.release import digest_of
from server.fitting.evidence import load_evidence
from server.releases.models import live_release
from tests.builders import write_answers

# The authors' labels run easy, medium, hard. These simulated students find the opposite.
DIFFICULTIES = np.array([2.0, 0.0, -2.0] * 4)


@pytest.fixture
def add_answers(cinq, sums, tmp_path):
    def add(students, difficulties=DIFFICULTIES):
        cinq("import-answers", write_answers(tmp_path / "simulated.csv", students, difficulties), "--course", "sums")

    return add


@pytest.fixture
def refitted(cinq, add_answers):
    add_answers(60)
    return cinq("refit", "sums")


@pytest.fixture
def reword(cinq, folder, edit):
    def change_draft():
        edit("questions/adding.toml", "Question adding-0?", "Reworded?")
        cinq("import", folder, "--course", "sums")

    return change_draft


def live(course):
    return live_release(course).open()


def wording(course):
    return live(course).text("adding").questions[0].text


def difficulty(course, question):
    release = live(course)
    place = [item.partition("@")[0] for item in release.outline.bank.items].index(question)
    return release.tuning.parameters.b[place]


def test_too_few_answers_fit_nothing(cinq, sums, add_answers):
    add_answers(10)
    assert cinq("refit", "sums")["outcome"] == "too_little_data"
    assert "too few" in cinq.run("refit", "sums").stdout
    assert not sums.fits.exists()


def test_a_better_refit_waits_for_publish_and_then_reaches_phones(cinq, sums, refitted, phone):
    assert refitted["outcome"] == "better"
    assert refitted["scores"]["layers"]["3pl"]["log_loss"] < refitted["scores"]["live"]["log_loss"]
    assert difficulty(sums, "adding-0") < difficulty(sums, "adding-2")
    pushed = cinq("publish", "sums")
    assert difficulty(sums, "adding-0") > difficulty(sums, "adding-2")
    assert [offer["release"] for offer in phone.sync()["courses"]] == [pushed["digest"]]


def test_a_release_records_the_data_seed_and_scores_of_its_refit(cinq, sums, add_answers):
    add_answers(60)
    report = cinq("refit", "sums", "--seed", "7")
    cinq("publish", "sums")
    assert live(sums).manifest.refit | {"left_out": []} == report
    assert (report["seed"], report["answers"], report["students"]) == (7, 720, 60)


def test_a_refit_that_is_no_better_is_not_kept(cinq, sums, refitted):
    cinq("publish", "sums")
    assert "not clearly better" in cinq.run("refit", "sums").stdout
    assert (sums.fits.count(), cinq("publish", "sums")["release"]) == (1, 2)


def test_a_parameter_refresh_moves_no_content_and_publishes_no_draft(cinq, sums, add_answers, reword):
    before = live(sums)
    reword()
    add_answers(60)
    cinq("refit", "sums")
    assert live(sums).id == before.id
    cinq("publish", "sums", "--models")
    after = live(sums)
    assert after.digests - before.digests == {after.id, after.manifest.tuning.digest}
    assert wording(sums) == "Question adding-0?"


def test_an_edit_moves_one_chapter_and_the_old_release_is_still_served(cinq, sums, reword, phone):
    before = live(sums)
    reword()
    cinq("publish", "sums")
    moved = [id for id, part in live(sums).contents.chapters.items() if part != before.contents.chapters[id]]
    assert moved == ["adding"]
    assert {digest_of(phone.part("sums", digest).getvalue()) for digest in before.digests} == before.digests


def test_with_a_draft_and_a_refit_waiting_publish_asks_which(cinq, sums, refitted, reword):
    reword()
    assert "--content, --models or both" in cinq.refusal("publish", "sums")
    first, second = cinq("publish", "sums", "--content"), cinq("publish", "sums")
    assert [(each["new_content"], each["new_models"]) for each in (first, second)] == [(True, False), (False, True)]


def test_both_can_go_in_one_release(cinq, refitted, reword):
    reword()
    done = cinq("publish", "sums", "--content", "--models")
    assert (done["release"], done["new_content"], done["new_models"]) == (2, True, True)


def test_a_wording_fix_keeps_its_statistics_and_new_choices_do_not(cinq, sums, refitted, reword, edit):
    labelled = difficulty(sums, "adding-0")
    cinq("publish", "sums")
    fitted = difficulty(sums, "adding-0")
    reword()
    cinq("publish", "sums")
    assert difficulty(sums, "adding-0") == fitted
    edit("questions/adding.toml", "Reworded?", "Question adding-0?")
    edit("questions/adding.toml", "worst", "dreadful")
    reword()
    cinq("publish", "sums")
    assert abs(difficulty(sums, "adding-0") - labelled) < abs(difficulty(sums, "adding-0") - fitted)


def test_rollback_walks_back_through_the_models_and_keeps_todays_content(cinq, sums, refitted, add_answers, reword):
    tunings = [live(sums).tuning]
    cinq("publish", "sums")
    tunings.append(live(sums).tuning)
    add_answers(100, np.roll(DIFFICULTIES, 1))
    cinq("refit", "sums")
    reword()
    assert cinq("publish", "sums", "--content", "--models")["new_models"]
    for number, tuning in zip((4, 5), reversed(tunings), strict=True):
        assert cinq("rollback", "sums")["release"] == number
        assert (live(sums).tuning, wording(sums)) == (tuning, "Reworded?")
    assert "nothing to roll back" in cinq.refusal("rollback", "sums")


@pytest.mark.parametrize(("options", "every"), [((), None), (("--keep-schedule",), 7)])
def test_a_rollback_stops_the_schedule_that_would_undo_it(cinq, refitted, options, every):
    cinq("publish", "sums")
    cinq("schedule", "sums", "--every", 7)
    cinq("rollback", "sums", *options)
    assert cinq("schedule", "sums")["every"] == every


def test_a_rollback_publishes_no_draft_and_the_next_publish_does_not_undo_it(cinq, sums, refitted, reword):
    cinq("publish", "sums")
    reword()
    cinq("rollback", "sums")
    assert wording(sums) == "Question adding-0?"
    assert cinq("publish", "sums")["fit"] is None


def test_an_unpublished_course_is_not_offered(cinq, folder, phone):
    cinq("import", folder, "--course", "draft")
    cinq("open", "draft")
    assert "never been published" in cinq.refusal("publish", "draft", "--models")
    assert [offer["course"] for offer in phone.sync()["courses"]] == ["sums"]


def test_skips_and_answers_just_shown_stay_out_of_a_refit(sums, phone, answer):
    first = answer(pick="wrong")
    phone.sync(first, answer(time=first["time"] + 60), answer("adding-1", pick=None))
    assert load_evidence("sums", live(sums).outline).answers.correct.tolist() == [False]

"""An admin's pages for refits, on simulated answers."""

import csv
import io
import json
import re
from collections import Counter

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from irt.fitting.evaluation.comparison import bands
from irt.tracer import DAY
from notions.advice.result import result_of
from notions.learner.brief import Brief
from notions.learner.records import Answer, SittingEnd
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from server.accounts.models import Device, Origin, User
from server.accounts.people import student_without_sign_in
from server.fitting import jobs, refitting
from server.fitting.evidence import load_evidence
from server.fitting.steps import PERCENT_DONE
from server.fitting.strategy_shift import Rules, strategy_shift
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.releases.models import live_release
from server.run.demo.students import SimulatedStudent
from server.traces import log
from server.web.admin.fitting.comparing import ranking
from tests.builders import write_answers

COURSE = "/school/models/sums/"
UNLIKE_THE_LABELS, LIKE_THE_LABELS = (2.0, 0.0, -2.0) * 4, (-2.0, 0.0, 2.0) * 4


@pytest.fixture
def refit(cinq, sums, tmp_path):
    """Call it for the address of a new refit's page."""

    def run(students=0, difficulties=UNLIKE_THE_LABELS):
        if students:
            cinq("import-answers", write_answers(tmp_path / "a.csv", students, difficulties), "--course", "sums")
        cinq("refit", "sums")
        return f"{COURSE}refit/?refit={sums.candidates.latest('pk').pk}"

    return run


def table(client, address, name):
    response = client.get(f"{address}{'&' if '?' in address else '?'}csv={name}")
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))[1:]


def test_with_no_worker_a_refit_waits_once_and_the_page_says_how_to_start_one(admin):
    for _ in range(2):
        page = admin.post(f"{COURSE}start/", follow=True).text
    assert all(words in page for words in ("No worker is running", "cinq worker", "<progress"))
    job = Job.objects.get(name="refit sums")
    job.task.claim("test")
    job.note_step("Training PB-BoW")
    assert "was stopped before it finished" in admin.get(COURSE).text


def test_a_refit_with_too_few_answers_ends_on_a_page_that_says_so(admin):
    admin.post(f"{COURSE}start/")
    while queue.run_next():
        pass
    result = admin.get(f"{COURSE}progress/")["HX-Redirect"]
    assert "Too few answers so far" in admin.get(result).text
    assert admin.post(result).status_code == 400


def test_a_refit_that_is_no_better_can_be_seen_but_not_pushed(admin, sums, refit):
    admin.post(refit(60))
    again = refit()
    page = admin.get(again).text
    assert ("not clearly better" in page, "<svg" in page, "Push to phones" in page) == (True, True, False)
    assert (admin.post(again).status_code, live_release(sums).number) == (400, 2)


def test_a_push_carries_the_refit_that_was_shown_or_nothing(admin, sums, refit):
    older, newer = refit(60), refit(61)
    assert (admin.post(older).status_code, live_release(sums).number) == (409, 1)
    assert "See the newer refit" in admin.get(older).text
    assert [admin.post(newer).status_code for _ in range(2)] == [302, 302]
    live = live_release(sums)
    assert (live.number, live.fit.report["students"]) == (2, 121)
    said = re.sub("<[^>]+>", " ", admin.get(newer).text)
    assert set(re.findall(r"(?i)\w+ \w+ live\b", said)) <= {"models are live", "2 is live"}
    assert "Earlier models" in said


def test_a_second_click_does_not_roll_back_a_second_step_and_the_schedule_can_stop(admin, sums, refit):
    admin.post(refit(60))
    first = live_release(sums).fit
    admin.post(refit(100, LIKE_THE_LABELS))
    admin.post(f"{COURSE}schedule/", {"nights": 7})
    assert jobs.scheduled_nights(sums) == 7
    shown = re.search(r'name="fit" value="(\d+)"', admin.get(f"{COURSE}rollback/").text)[1]
    form = {"fit": shown, "stop_schedule": "on"}
    assert [admin.post(f"{COURSE}rollback/", form).status_code for _ in range(2)] == [302, 409]
    assert (live_release(sums).number, live_release(sums).fit, jobs.scheduled_nights(sums)) == (4, first, None)
    assert "Rolled back" in table(admin, COURSE, "releases")[0][0]


@pytest.mark.parametrize("nights", ["", "-1", "91", "weekly"])
def test_a_schedule_that_is_not_offered_is_refused(admin, sums, nights):
    assert (admin.post(f"{COURSE}schedule/", {"nights": nights}).status_code, jobs.scheduled_nights(sums)) == (
        400,
        None,
    )


def test_a_refit_is_not_found_under_another_course_or_a_bad_number(admin, cinq, folder, refit):
    cinq("import", folder, "--course", "other")
    own = refit()
    asked = own.replace("sums", "other"), f"{COURSE}refit/?refit={'9' * 30}", f"{COURSE}refit/", f"{own}&csv=no"
    assert {admin.get(address).status_code for address in asked} == {404}


def test_the_questions_that_moved_are_the_mislabelled_ones_and_phones_get_none_of_the_preview(admin, sums, refit):
    address = refit(60)
    moved = {int(re.search(r"adding-(\d+)", row[0])[1]): row[3] for row in table(admin, address, "moved")[:8]}
    assert moved == {n: "harder" if n % 3 == 0 else "easier" for n in range(12) if n % 3 != 1}
    assert "60 imported" in admin.get(address).text
    admin.post(address)
    report = live_release(sums).open().manifest.refit
    counts = {"answers", "students", "held_out_answers", "held_out_students"}
    assert report.keys() == counts | {"course", "seed", "data", "outcome", "scores", "seconds"}
    assert report["scores"].keys() == {"baseline", "live", "layers", "kept", "gain", "gain_error"}


@pytest.mark.parametrize("ability", ["eap", "ml"])
def test_the_preview_counts_the_strategies_that_phones_would_give(cinq, sums, admin, refit, ability):
    sums.settings = {"ability": ability}
    sums.revision = ability
    sums.save()
    cinq("publish", "sums")
    old, logs = live_release(sums).open(), []
    for number in range(25):
        student = student_without_sign_in(f"s{number}", "Simulated", Origin.SIMULATED)
        student.save()
        times = [1.7e9 + day * DAY for day in range(1 + number % 4)]
        logs.append(list(SimulatedStudent(student.username, 7, old.outline).study(Learner.new(old, 7), times)))
        log.append(student.pk, [log.entry(each, vouched=True) for each in logs[-1]], 7, 1.8e9)
    address = refit(60)
    preview = sums.candidates.get().preview["shift"]
    admin.post(address)
    new = live_release(sums).open()

    def strategy(release, records):
        end = [each for each in records if isinstance(each, SittingEnd)][-1]
        quiz = [each for each in records if isinstance(each, Answer) and each.sitting == end.sitting]
        before = Learner.new(release, 7).after(each for each in records if each.time < quiz[0].time)
        return result_of(
            Sitting.start(end.sitting, before, Brief.of_chapter(end.chapter), quiz[0].time).resumed(quiz)
        ).strategy

    expected = Counter(f"{strategy(old, each)}/{strategy(new, each)}" for each in logs)
    assert any(len(set(pair.split("/"))) == 2 for pair in expected)
    assert (preview["stand_ins"], sum(preview["moves"].values())) == (60, 85)
    User.objects.filter(origin=Origin.IMPORTED).delete()
    assert shift_between(sums, old, new) == expected


def shift_between(course, old, new):
    evidence = load_evidence(course.slug, old.outline)
    rules = (Rules(each.tuning.parameters, each.tuning.cut_points) for each in (old, new))
    return strategy_shift(course.slug, old.outline, evidence.answers, evidence.students, *rules).moves


def test_the_bar_knows_every_step_of_a_full_refit_and_never_goes_back(cinq, sums, tmp_path):
    cinq("import-answers", write_answers(tmp_path / "a.csv", 240), "--course", "sums")
    steps = []
    refitting.refit(sums, 0, steps.append)
    assert steps == sorted(PERCENT_DONE, key=PERCENT_DONE.get)[:-1]


def test_calibration_bands_give_predicted_and_observed_success_and_skip_a_handful():
    chance, correct = np.array([0.22] * 10 + [0.28] * 10 + [0.95] * 3), np.array([True] * 15 + [False] * 8)
    ((predicted, observed, answers),) = (vars(band).values() for band in bands(correct, chance))
    assert (predicted, observed, answers) == (pytest.approx(0.25), 0.75, 20)


def test_any_list_of_models_is_ranked_by_its_error():
    def model(name, error):
        scores = {"log_loss": error, "accuracy": 0.5, "auc": None, "calibration_error": 0.1}
        return {"role": "installed", "model": name, "scores": scores}

    rows = ranking("Models", [model("b", 0.6), model("c", 0.7), model("a", 0.5)]).shown
    assert [(row[0].text, row[3].text) for row in rows] == [("a", "–"), ("b", "–"), ("c", "–")]


def test_phones_are_counted_by_the_release_that_they_last_named(admin, cinq, sums, refit, phone_of):
    first = live_release(sums).digest
    admin.post(refit(60))
    cinq("add-user", "outsider")
    for releases in ({"sums": first}, {"sums": first, "art": "0" * 64}, {}, None, {"sums": "f" * 64}):
        phone_of("ada").sync(releases=releases)
    phone_of("outsider").sync(releases={})
    moving = phone_of("ada")
    moving.sync(releases={"sums": first})
    moving.sync(releases={"sums": live_release(sums).digest})
    moving.sync()
    rows = {row[0].partition(" · ")[0]: int(row[2]) for row in table(admin, COURSE, "releases")}
    assert rows == {"Release 2": 1, "Release 1": 2, "Course not downloaded": 1, "Not known": 1, "Another release": 1}
    assert table(admin, "/school/models/", "courses")[0][2:] == ["1", "4"]


def test_a_sync_writes_its_releases_only_when_they_change(phone):
    def writes(releases):
        with CaptureQueriesContext(connection) as queries:
            phone.sync(releases=releases)
        return sum(query["sql"].startswith("UPDATE") for query in queries)

    one, two = "1" * 64, "2" * 64
    sent = [{"a": one, "b": one}, {"b": one, "a": one}, None, {"a": two}]
    assert [writes(releases) for releases in sent] == [1, 0, 0, 1]
    assert json.loads(Device.objects.get().releases) == {"a": two}


def test_no_page_asks_more_of_the_database_for_more_students(admin, refit, phone_of):
    def queries(latest):
        with CaptureQueriesContext(connection) as made:
            for address in ("/school/", "/school/models/", COURSE, latest, "/school/usage/", "/school/refused/"):
                assert admin.get(address).status_code == 200
        return len(made)

    phone_of("ada").sync({"kind": "scribble"})
    few = queries(refit(60))
    for number in range(5):
        phone_of("ada").sync({"kind": number}, releases={"sums": str(number) * 64})
    assert queries(refit(100)) == few

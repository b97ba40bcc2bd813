"""Calibration between schools: what leaves one, and what another makes of it. The noise cannot be seeded."""

import shutil
import time
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pytest
from django.db import transaction

from irt.fitting.calibration.pooling.noise import BOUND, Noise, noise_for
from irt.tracer import DAY
from notions.errors import Refused
from server.accounts.models import Origin, User
from server.courses.drafts import find_course
from server.infra.jobs import queue
from server.integrations.lms.models import Identity
from server.integrations.pooling import contributing, exchange, pool
from server.integrations.pooling.models import Contribution
from server.integrations.pooling.terms import DELTA, EPSILON
from server.releases import publishing, shared_difficulties
from server.releases.models import live_release
from tests.builders import write_answers, write_folder

PAGE = "/school/calibration/?course=sums"
ANY_NUMBER = -1e9


@pytest.fixture
def enrol(cinq, sums, tmp_path):
    """Call it for new students, who find the easy questions of `adding` hard and the hard ones easy."""

    def add(students, course="sums"):
        cinq("import-answers", write_answers(tmp_path / "a.csv", students), "--course", course)
        new = list(User.objects.filter(origin=Origin.IMPORTED))
        User.objects.filter(origin=Origin.IMPORTED).update(origin=Origin.PERSON)
        return new

    return add


@pytest.fixture
def next_totals(sums, monkeypatch):
    """Call it for what the school sends a month later."""
    clock = SimpleNamespace(now=time.time(), time=lambda: clock.now)
    monkeypatch.setattr(contributing, "time", clock)

    def send(course=sums, fewest=ANY_NUMBER):
        clock.now += 31 * DAY
        contributing.opt_in(course)
        contributing.prepare(course, fewest)
        if totals := exchange.totals_to_send(course):
            exchange.note_sent(course, totals)
        return totals

    return send


@pytest.fixture
def no_noise(monkeypatch):
    return lambda: monkeypatch.setattr(contributing, "noise_for", lambda *_: Noise(0.0))


@pytest.fixture
def refill_budgets(tmp_path):
    def refill():
        shutil.rmtree(tmp_path / "files" / "budget.private", ignore_errors=True)
        Contribution.objects.all().delete()

    return refill


def numbers(totals):
    return np.array([*totals["chapters"].values(), *totals["items"].values()]).ravel()


def difficulty(course, question):
    parameters = live_release(course).open().tuning.parameters
    return next(b for item, b in zip(parameters.items, parameters.b, strict=True) if item.startswith(f"{question}@"))


def priors(course, **shifts):
    names = {each.question.replace("-", "_"): each.labelled for each in live_release(course).open().outline.listings}
    return {"format": 1, "shifts": {names[question]: shift for question, shift in shifts.items()}}


def test_two_successive_outputs_hardly_tell_whether_a_student_took_part(
    enrol, next_totals, refill_budgets, no_noise, monkeypatch
):
    target, *_ = enrol(4)

    def outputs(took_part):
        refill_budgets()
        User.objects.filter(pk=target.pk).update(origin=Origin.PERSON if took_part else Origin.TRIAL)
        return np.array([numbers(next_totals()), numbers(next_totals())])

    with monkeypatch.context() as patch:
        patch.setattr(contributing, "noise_for", lambda *_: Noise(0.0))
        present, absent = outputs(True), outputs(False)
    trace = present - absent
    assert np.linalg.norm(trace) <= BOUND
    assert not trace[1].any()  # the budget was spent on the first

    def leanings(trials):
        """Above 0 where the best test there is, by someone who knows everyone's answers, guesses right."""
        signs = [1, -1] * (trials // 2)
        return np.array([sign * np.vdot(outputs(sign > 0) - (present + absent) / 2, trace) for sign in signs])

    # The noise allows 62%, well within the 95% of ε = 3. Each margin is about four standard errors.
    guesses = leanings(160)
    assert np.mean(guesses > 0) < 0.78
    # The trials refill the budget, so they also show what a school without one gives away: the noise averages out.
    assert guesses.mean() > 0
    no_noise()
    assert (leanings(4) > 0).all()


def test_nothing_leaves_a_school_that_has_not_opted_in_not_even_the_owners(cinq, sums, enrol):
    enrol(60)
    assert cinq("refit", "sums")["outcome"] == "better"
    cinq("publish", "sums")
    assert not contributing.prepare(sums, ANY_NUMBER)
    assert exchange.totals_to_send(sums) is exchange.priors_to_offer(sums) is None
    contributing.opt_in(sums)
    assert contributing.prepare(sums, ANY_NUMBER)
    assert exchange.priors_to_offer(sums)
    contributing.opt_in(sums, on=False)
    assert exchange.totals_to_send(sums) is exchange.priors_to_offer(sums) is None


def test_an_empty_school_lists_every_question_but_the_reserved_with_noise(cinq, sums, folder, edit, next_totals):
    edit("questions/adding.toml", 'id = "adding-0"', 'id = "adding-0"\nreserved = true')
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    totals, listings = next_totals(), live_release(sums).open().outline.listings
    assert {name.partition("@")[0] for name in totals["items"]} == {each.question for each in listings} - {"adding-0"}
    assert numbers(totals).std() == pytest.approx(noise_for(EPSILON, DELTA).scale, rel=0.4)


def test_a_noisy_count_decides_whether_to_send(next_totals, refill_budgets):
    decisions = set()
    for _ in range(30):
        refill_budgets()
        decisions.add(next_totals(fewest=0) is None)
    assert decisions == {True, False}


def test_students_wait_until_there_are_enough_and_a_new_cohort_can_follow(enrol, next_totals, no_noise):
    no_noise()
    sent = []
    for newcomers in 6, 5, 3, 9:
        enrol(newcomers)
        sent.append((next_totals(fewest=10) or {}).get("students"))
    assert sent == [None, 11, None, 12]


def test_a_restored_database_sends_the_same_totals_again_and_counts_nobody_twice(sums, enrol, next_totals, no_noise):
    enrol(5)
    with transaction.atomic():
        first = next_totals()
        assert exchange.totals_to_send(sums) is None
        transaction.set_rollback(True)
    no_noise()
    assert next_totals() == first
    assert not numbers(next_totals()).any()


def test_a_budget_spent_on_one_course_is_spent_for_all(cinq, sums, folder, enrol, next_totals, no_noise):
    no_noise()
    cinq("import", folder, "--course", "more")
    cinq("publish", "more")
    (student,), (stand_in, _) = enrol(1), enrol(2, "more")
    for record in stand_in.records.all():
        record.student, record.number = student, record.number + 100
        record.save()
    assert next_totals()["students"] == 1
    assert next_totals(find_course("more"))["students"] == 1  # the other of the two


def test_a_merge_gives_no_budget_back(enrol, next_totals, no_noise):
    no_noise()
    (from_lms,) = enrol(1)
    assert next_totals()["students"] == 1
    kept = User.objects.get(username="ada")
    from_lms.records.update(student=kept)
    Identity.objects.create(issuer="i", subject="s", user=kept, mark=uuid4(), former_id=from_lms.public_id)
    assert next_totals()["students"] == 0


def test_totals_become_priors_once_and_go_with_their_sender(sums, enrol, next_totals):
    enrol(200)
    totals = next_totals(fewest=100)
    contributing.opt_in(sums, on=False)
    exchange.take_totals(sums, "north", totals)
    offered = exchange.priors_to_offer(sums)
    by_label = {
        label: np.mean([shift for name, shift in offered["shifts"].items() if "adding" in name and label in name])
        for label in ("easy", "hard")
    }
    assert by_label["easy"] > 0.5 > -0.5 > by_label["hard"]
    exchange.take_totals(sums, "north", totals)
    assert exchange.priors_to_offer(sums) == offered
    assert shared_difficulties.latest(sums) == offered["shifts"]
    for students in range(20):
        exchange.take_totals(sums, "north", totals | {"students": students})
    assert sums.received_totals.count() == pool.MOST_KEPT
    exchange.forget_sender(sums, "north")
    assert exchange.priors_to_offer(sums) is None
    assert not shared_difficulties.latest(sums)


def test_a_bad_message_is_refused(sums):
    good = {"format": 1, "students": 100, "chapters": {}, "items": {"gone@0 easy": [1, 2]}}
    cells = [[1], [1, 10**30], [0.5, 1], ["1", 1], None]
    for fault in {"format": 2}, {"students": -1}, {"chapters": []}, *({"items": {"x": each}} for each in cells):
        with pytest.raises(Refused):
            exchange.take_totals(sums, "north", good | fault)
    for shifts in {"x": float("nan")}, {"x": 40.0}, {"x": "1"}, {"\0": 1.0}, {"\ud800": 1.0}, []:
        with pytest.raises(Refused):
            exchange.take_priors(sums, {"format": 1, "shifts": shifts})
    exchange.take_totals(sums, "north", good)
    assert exchange.priors_to_offer(sums) is None


def test_the_first_release_has_the_priors_unless_the_label_was_changed_here(cinq, sums, tmp_path):
    cinq("import", write_folder(tmp_path / "copy"), "--course", "copy")
    offered = priors(sums, adding_0=1.5, adding_1=1.0)
    offered["shifts"] = {name.replace("medium", "hard"): shift for name, shift in offered["shifts"].items()}
    exchange.take_priors(copy := find_course("copy"), offered)
    assert "the authors' labels, with other schools' difficulties." in cinq.run("publish", "copy").stdout
    assert difficulty(copy, "adding-0") == pytest.approx(difficulty(sums, "adding-0") + 1.5)
    assert difficulty(copy, "adding-1") == difficulty(sums, "adding-1")
    assert not live_release(copy).open().tuning.parameters.shared


def test_later_priors_wait_for_the_admin_and_can_be_rolled_back(cinq, sums, admin):
    by_label = difficulty(sums, "adding-0")
    exchange.take_priors(sums, priors(sums, adding_0=1.5))
    cinq("publish", "sums")
    assert difficulty(sums, "adding-0") == by_label
    assert "Publish these difficulties" in admin.get(PAGE).text
    for _ in range(2):
        page = admin.post(PAGE, {"action": "publish"}, follow=True).text
        assert "Release 2 is live" in page
    assert "Publish these difficulties" not in page
    assert difficulty(sums, "adding-0") == pytest.approx(by_label + 1.5)
    assert admin.get("/school/models/sums/").status_code == 200
    publishing.rollback(sums)
    assert difficulty(sums, "adding-0") == by_label


def test_a_refit_starts_from_the_priors_and_later_ones_spare_what_it_calibrated(cinq, sums, enrol):
    enrol(60)
    cinq("refit", "sums")
    plain = sums.fits.get().load().parameters.b[1]
    unasked = live_release(sums).open().outline.listings[-1].question
    by_label, name = difficulty(sums, unasked), unasked.replace("-", "_")
    exchange.take_priors(sums, priors(sums, adding_1=3.0, **{name: -1.0}))
    cinq("refit", "sums")
    cinq("publish", "sums")
    calibrated, shared = difficulty(sums, "adding-1"), difficulty(sums, unasked)
    assert plain + 0.05 < calibrated < plain + 1.5
    assert shared == pytest.approx(by_label - 1, abs=0.05)
    exchange.take_priors(sums, priors(sums, adding_1=-3.0, **{name: 1.0}))
    publishing.push_shared(sums)
    assert (difficulty(sums, "adding-1"), difficulty(sums, unasked)) == (calibrated, pytest.approx(shared + 2))


def test_opting_in_has_the_worker_count_students_and_the_page_shows_what_is_left(admin, sums, enrol):
    enrol(5)
    assert "6 / 6" in admin.get(PAGE).text
    admin.post(PAGE, {"action": "contribute"})
    assert queue.run_next()
    assert "1 / 6" in admin.get(PAGE).text
    assert exchange.totals_to_send(sums) is None
    assert "sends nothing" in admin.post(PAGE, {"action": "stop"}, follow=True).text

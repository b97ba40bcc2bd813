"""No student can bend a refit, and no two releases give one away."""

import numpy as np
import pytest
from django.db import transaction

from benchmarks.refit_floods import BURST, SPREAD, FloodedSchool
from irt.fitting.screening import most_each
from server.fitting import evidence, refitting
from server.fitting.evidence import load_evidence
from server.releases.models import live_release
from tests.irt.cohort import train_briefly


@pytest.fixture
def school(sums, monkeypatch):
    train_briefly(monkeypatch, 5)
    return FloodedSchool(sums, 25)


def loaded(course, only=None):
    return load_evidence(course.slug, live_release(course).open().outline, only)


def answers_of(student, found):
    return int((found.students[found.answers.learner] == student.pk).sum())


@pytest.mark.parametrize("gap", [BURST, SPREAD])
def test_two_floods_of_wrong_answers_move_no_honest_students_mastery(sums, school, gap):
    with transaction.atomic():
        clean = school.refitted_mastery()
        assert live_release(sums).fit
        transaction.set_rollback(True)
    school.flood(gap)
    assert np.abs(school.refitted_mastery() - clean).max() <= 2


def test_the_admin_is_told_who_was_left_out_and_phones_are_not(cinq, admin, sums, school):
    item = school.rng.integers(school.questions, size=1500)
    hasty = school.add("hasty", item, np.ones(1500, bool), 1)
    school.add("<b>wilful", item, np.zeros(1500, bool), SPREAD)
    assert cinq("refit", "sums")["left_out"] == [
        {"student": "<b>wilful", "reason": "too_wrong"},
        {"student": "hasty", "reason": "too_fast"},
    ]
    assert "Left out hasty: more answers than time allows." in cinq.run("refit", "sums").stdout
    address = f"/school/models/sums/refit/?refit={sums.candidates.latest('pk').pk}"
    page = admin.get(address).text
    assert all(words in page for words in ("hasty", "More answers than time allows", "&lt;b&gt;wilful"))
    cinq("publish", "sums")
    assert "left_out" not in live_release(sums).open().manifest.refit
    hasty.delete()
    assert "hasty" not in admin.get(address).text


def test_imported_undated_keen_and_weak_students_are_capped_but_not_left_out(sums, school):
    item, luck = school.rng.integers(school.questions, size=5000), school.rng.random(5000)
    heavy = [
        school.add("imported", item, luck < 0, SPREAD, imported=True),
        school.add("undated", item, luck < 0.6, None),
        school.add("keen", item, luck < 0.9, 600),
        school.add("guessing", item, luck < 0.22, SPREAD),
    ]
    school.add("quick", item, luck < 0.9, 3)
    school.add("imported-at-once", item, luck < 0.6, 0, imported=True)
    found = loaded(sums)
    assert found.left_out == ()
    assert [answers_of(each, found) for each in heavy] == [200] * 4
    assert answers_of(heavy[1], loaded(sums, [heavy[1].pk])) == 5000


@pytest.mark.parametrize(
    ("counts", "cap"),
    [
        ([100] * 198 + [50_000] * 2, 306),  # 3 × (19,800 + 2 × 306) / 200
        ([100] * 999 + [50_000], 1009),  # a hundredth of 99,900 + 1,009
        ([3000] * 30, 3000),
        ([], 0),
    ],
)
def test_a_flood_does_not_raise_its_own_cap(counts, cap):
    assert most_each(np.array(counts, dtype=int)) == cap


def test_a_huge_school_is_read_as_whole_students_with_room_of_their_own_for_the_judges(sums, school, monkeypatch):
    whole = loaded(sums)
    monkeypatch.setattr(evidence, "MOST_OF_A_SIDE", 1500)
    some = loaded(sums)
    assert 1500 <= (~some.held_out).sum() < 1525
    assert some.record[some.held_out].tolist() == whole.record[whole.held_out].tolist()
    assert some.record.tolist() == whole.record[np.isin(whole.students[whole.answers.learner], some.students)].tolist()


def test_a_questions_published_figures_change_only_once_five_more_students_have_answered(sums, school):
    def published():
        refitting.refit(sums, 0, lambda _: None)
        fitted = sums.fits.latest("pk").load().parameters
        return fitted.answered[0], fitted.right[0], fitted.a[0], fitted.b[0], fitted.c[0]

    seen = [published()]
    for name in school.names(*[False] * 5):
        school.add(name, np.array([0]), np.array([True]), 1)
        seen.append(published())
    assert len(set(seen)) == 2
    assert seen[-1][0] - seen[0][0] == 5


def test_a_refit_in_which_no_question_has_five_students_publishes_no_counts(sums, monkeypatch):
    school = FloodedSchool(sums, 0)
    for number in range(2 * school.questions):
        school.add(f"few-{number}", np.full(30, number // 2), np.ones(30, bool), None)
    train_briefly(monkeypatch, 5)
    assert refitting.refit(sums, 0, lambda _: None).scores
    assert not any(sums.fits.get().load().parameters.answered)

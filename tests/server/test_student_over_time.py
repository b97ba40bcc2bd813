"""The heat maps of a student's page, and how their notions will fade."""

import re
import time
from datetime import UTC, datetime
from statistics import NormalDist

import numpy as np
import pytest

from irt.tracer import DAY
from notions.learner.mastery import mastery
from notions.learner.state import Learner
from server.accounts.models import User
from server.insights.reports import timeline
from server.insights.reports.models import Timeline
from server.insights.reports.renewal import renew_cards
from server.lifecycle.privacy.erasure import erase
from server.lifecycle.privacy.retention import expire_all
from server.traces.learners import live
from server.traces.regrading import records_of
from server.web.tutor.reports import catch_up, student_timeline
from tests.replaying import learner_of
from tests.server.test_reports import Tutor

MONDAY = datetime(2024, 1, 29, 12, tzinfo=UTC).timestamp()
WORK = [  # days after MONDAY
    (0, "adding-0", "right"),
    (0, "adding-2", "wrong"),
    (1, "times-0", "wrong"),
    (4, "adding-1", "right"),
    (7, "times-1", "right"),
]


@pytest.fixture
def tutor(cinq, sums):
    cinq("add-user", "tom", "--role", "tutor", "--class", "7A")
    return Tutor(User.objects.get(username="tom"))


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(student_timeline, "_QUICK_SECONDS", 1e6)


@pytest.fixture
def worked(phone, answer, settings):
    settings.RETENTION_DAYS = 100_000
    phone.sync(*(answer(id, pick, time=MONDAY + day * DAY + n, position=n) for n, (day, id, pick) in enumerate(WORK)))
    renew_cards.call()
    return phone


@pytest.fixture
def figures(tutor, worked):
    def download(name="over-time", **query):
        return tutor.table("student/", student=worked.user.pk, csv=name, **query)

    return download


def overall(rows):
    return [row for row in rows if row["Notion"] == "All notions"]


def test_each_answer_has_the_chance_from_before_it_and_the_ability_and_mastery_from_after(sums, worked, figures):
    release, records, rows = live(sums), records_of(worked.user.pk, "sums"), figures(by="answer")
    for n, answer in enumerate(records):
        before, after = (Learner.new(release, 7).after(records[:end]) for end in (n, n + 1))
        place = np.array([release.outline.bank.index[answer.item]])
        whole, notion = rows[2 * n : 2 * n + 2]
        ahead = NormalDist(release.tracer.parameters.grade_mean(7)).cdf(after.state.mean[0])
        assert int(whole["Predicted chance (%)"]) == round(100 * before.chances(place, answer.time)[0])
        assert int(whole["Difficulty (%)"]) == round(100 - 100 * Learner.new(release, 7).chances(place, 0)[0])
        assert int(whole["Ability (% of grade behind them)"]) == round(100 * ahead)
        level = mastery(after, [notion["Notion"]], answer.time)[notion["Notion"]].level
        assert int(notion["Mastery (%)"]) == round(100 * level)
    assert len(rows) == 2 * len(WORK)


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("day", ["2024-01-29 2 50", "2024-01-30 1 0", "2024-02-02 1 100", "2024-02-05 1 100"]),
        ("week", ["2024-01-29 4 50", "2024-02-05 1 100"]),
        ("month", ["2024-01-01 3 33", "2024-02-01 2 100"]),
    ],
)
def test_answers_are_grouped_by_the_calendar(figures, span, expected):
    assert [f"{row['From']} {row['Answers']} {row['Right (%)']}" for row in overall(figures(by=span))] == expected


def test_the_page_shows_the_numbers_of_the_download_and_passes_over_odd_choices(tutor, worked, figures):
    page = tutor.page("student/", student=worked.user.pk, by="aeon", map="x", earlier="-1", fading="z")
    for title, column in [("Difficulty", "Difficulty (%)"), ("Predicted chance", "Predicted chance (%)")]:
        cells = re.search(rf'<th scope="row">{title}<span>.*?</tr>', page, re.DOTALL)[0]
        assert re.findall(r">(\d+)</td>", cells) == [row[column] for row in overall(figures())]


def test_a_skip_and_a_question_that_was_just_shown_are_on_the_map_as_they_move_mastery(worked, answer, figures):
    later = MONDAY + 7 * DAY + 60
    worked.sync(answer("times-1", time=later), answer("times-2", None, time=later + 1))
    assert len(overall(figures(by="answer"))) == len(WORK) + 2


def test_short_steps_and_late_arrivals_end_where_one_replay_would(sums, tutor, worked, answer, monkeypatch):
    monkeypatch.setattr(catch_up, "_TRACING", -1.0)
    monkeypatch.setattr(student_timeline, "_SHORT_LOG", 0)
    address = f"{tutor.root}student/trace/?student={worked.user.pk}"

    def steps_taken():
        assert "Going through their answers" in tutor.page("student/", student=worked.user.pk)
        return next(n for n in range(1, 20) if tutor.post(address, headers={"HX-Request": "true"}).status_code == 204)

    counts = [steps_taken()]
    for day in (9, 2):  # after the rest, then among them
        worked.sync(answer(f"adding-{day + 2}", time=MONDAY + day * DAY))
        renew_cards.call()
        counts.append(steps_taken())
    assert counts == [5, 1, 7]
    assert "Without more practice" in tutor.page("student/", student=worked.user.pk)
    stepped = Timeline.objects.get()
    Timeline.objects.all().delete()
    whole = timeline.advance(worked.user.pk, live(sums), 7, 1e6)
    assert (bytes(stepped.steps), bytes(stepped.levels)) == (whole.steps, whole.levels)


def test_recall_follows_the_review_schedule_and_mastery_the_tracer(sums, worked, figures, monkeypatch):
    now = MONDAY + 8 * DAY
    monkeypatch.setattr(time, "time", lambda: now)
    learner, rows = learner_of(worked.user, sums), figures("fading")
    assert {row["Notion"] for row in rows} == {"sums", "products"}
    assert rows == sorted(rows, key=lambda row: int(row["Recall in a month (%)"]))
    for row in rows:
        notion, then = row["Notion"], now + 91 * DAY
        assert int(row["Recall now (%)"]) > int(row["Recall in 3 months (%)"])
        assert int(row["Recall in 3 months (%)"]) == round(100 * learner.memories[notion].recall(then))
        assert int(row["Mastery in 3 months (%)"]) == round(100 * mastery(learner, [notion], then)[notion].level)


def test_undated_answers_are_mapped_and_have_no_recall(cinq, tutor, tmp_path):
    (file := tmp_path / "simulated.csv").write_text("student,item,correct\nada,adding-0,1\nada,adding-1,0\n")
    cinq("import-answers", file, "--course", "sums")
    student = User.objects.get(records__isnull=False, records__number=1)
    student.classes.set(User.objects.get(username="tom").classes.all())
    renew_cards.call()
    page = tutor.page("student/", student=student.pk, by="week")
    assert (">No date<" in page, "No dated practice yet" in page) == (True, True)


def test_a_student_with_no_answers_has_no_maps_and_another_classes_is_not_traced(cinq, tutor, phone):
    assert "Over time" not in tutor.page("student/", student=phone.user.pk)
    cinq("add-user", "stranger")
    stranger = User.objects.get(username="stranger").pk
    assert tutor.post(f"{tutor.root}student/trace/?student={stranger}").status_code == 404


@pytest.mark.parametrize("remove", [erase, lambda _: expire_all(time.time() + 1)], ids=["erasure", "expiry"])
def test_a_timeline_goes_with_the_records(worked, figures, remove):
    figures()
    assert Timeline.objects.count() == 1
    remove(worked.user)
    assert Timeline.objects.count() == 0

"""Pins and bans from the studio to a release and a folder, and experts' verdicts on sample cases."""

import pytest

from irt.strategy import Strategy
from notions.course.content import Ruling
from server.accounts.models import User
from server.courses.chapters import contents_of, remove_chapters
from server.courses.drafts import find_course, load_frame
from server.courses.rulings import add_ruling
from server.insights.judging.cases import sample_cases
from server.traces.learners import live
from tests.server.student_pages import plain

REVISION, DEEPENING = Strategy.REVISION, Strategy.DEEPENING
HEADER = "after,strategy,chapter,ruling\n"


def rulings(course="sums"):
    return {each.id: each.rulings for each in load_frame(find_course(course)).chapters if each.rulings}


def rule(client, do, other, strategy="revision", after="times"):
    sent = {"do": do, "other": other, "strategy": strategy}
    return client.post(f"/studio/sums/chapter/rulings/?chapter={after}", sent, follow=True)


def words(response):
    return plain(response.content.decode())


def changes(client):
    client.post("/studio/sums/publish/check/")
    return words(client.get("/studio/sums/publish/changes/"))


def test_a_ruling_is_listed_before_publishing_and_reaches_the_release(admin, sums, cinq):
    rule(admin, "pin", "squares")
    rule(admin, "pin", "adding")
    rule(admin, "forbid", "squares")
    both = Ruling(REVISION, "adding", pinned=True), Ruling(REVISION, "squares", pinned=False)
    assert rulings() == {"times": both}
    assert "pinned “Adding” in revision; forbade “Squares” in revision" in changes(admin)
    assert live(sums).outline.graph.chapters["times"].rulings == ()
    cinq("publish", "sums")
    assert live(sums).outline.graph.chapters["times"].rulings == both
    rule(admin, "lift", "adding")
    assert "lifted “Adding” in revision" in changes(admin)


def test_a_ruling_that_makes_no_sense_is_refused_with_its_cause(admin):
    for other in "counting", "adding", "doubling":
        rule(admin, "pin", other)
    for other, cause in ("squares", "already has 3 pins"), ("times", "after itself"), ("gone", "from the lists"):
        response = rule(admin, "pin", other)
        assert (response.status_code, cause in words(response)) == (400, True)
    assert len(rulings()["times"]) == 3


@pytest.mark.parametrize("name", ["copy", "copy.zip"])
def test_rulings_survive_a_copy_and_a_chapter_table(admin, cinq, folder, edit, tmp_path, name):
    rule(admin, "pin", "doubling")
    rule(admin, "pin", "adding")
    rule(admin, "forbid", "counting", "deepening", after="adding")
    before = rulings()
    cinq("export", "sums", tmp_path / name)
    cinq("import", tmp_path / name, "--course", "copy")
    edit("chapters.csv", "Times tables", "Tables")
    cinq("import", folder / "chapters.csv", "--course", "sums")
    assert len(before) == 2
    assert rulings("copy") == rulings() == before


def test_each_bad_row_of_a_ruling_table_is_named(sums, cinq, folder):
    rows = "TIMES,Revision,adding,Pin\ntimes,revision,adding,forbid\ntimes,later,adding,pin\ntimes,revision,gone,pin\n"
    (folder / "rulings.csv").write_text(HEADER + rows)
    refusal = cinq.refusal("import", folder, "--course", "sums")
    for fault in "row 3: “adding” is both", "row 4: the strategy is “later”", "row 5: “gone” is not a chapter":
        assert fault in refusal
    assert "row 2" not in refusal


@pytest.mark.parametrize(("heir", "left"), [(None, {}), ("counting", {"times": (Ruling(REVISION, "counting", True),)})])
def test_a_pin_follows_a_removed_chapters_questions_and_a_ban_lapses(sums, heir, left):
    add_ruling(sums, "times", Ruling(REVISION, "adding", pinned=True))
    add_ruling(sums, "times", Ruling(REVISION, "doubling", pinned=True))
    add_ruling(sums, "times", Ruling(DEEPENING, "adding", pinned=False))
    add_ruling(sums, "counting", Ruling(DEEPENING, "adding", pinned=True))
    leaving = ["adding", "doubling"]
    remove_chapters(sums, leaving, heir, contents_of(sums, leaving).fingerprint)
    assert rulings() == left


def test_the_cases_cover_every_chapter_and_strategy_with_no_chapter_twice_running():
    cases = list(sample_cases("abcdef"))
    assert len(cases) == len(set(cases)) == 18
    assert len({case.chapter for case in cases[:6]}) == 6
    assert {case.strategy for case in cases[:3]} == set(Strategy)


def test_picks_are_blind_and_final_and_the_report_counts_them(admin, sums, cinq):
    here = "/studio/sums/advice/case/?chapter=times&strategy=revision"
    assert "offered" not in admin.get(here).context
    assert admin.post(here, {"do": "rate", "rating-0": 4}).status_code == 400
    admin.post(here, {"pick": "adding"})
    admin.post(here, {"pick": "squares"})
    first = sums.judgements.get()
    assert (first.pick, len(first.offered), "adding" in first.offered) == ("adding", 3, True)
    assert admin.post(here, {"do": "rate", "rating-0": 4, "rating-1": 5, "rating-2": 1}).status_code == 400
    ratings = {f"rating-{place}": 1 if id == "adding" else 4 for place, id in enumerate(first.offered)}
    admin.post(here, {"do": "rate"} | ratings)

    cinq("add-user", "eve", "--role", "expert", "--course", "sums")
    admin.force_login(User.objects.get(username="eve"))
    assert "offered" not in admin.get(here).context
    admin.post(here, {"pick": next(id for id in ("squares", "times") if id not in first.offered)})
    report = words(admin.get("/studio/sums/advice/"))
    for part in "Revision 2 50%", "Revision 1 0 0 2 67%", "It teaches what “Times tables” needs: sums":
        assert part in report

    leaving = ["adding"]
    remove_chapters(sums, leaving, None, contents_of(sums, leaving).fingerprint)
    assert "Revision 2 50%" in words(admin.get("/studio/sums/advice/"))
    assert "since removed" in words(admin.get(here))

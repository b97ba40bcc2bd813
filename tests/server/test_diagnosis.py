import csv
import json
import time

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from server.accounts.models import Role, User
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from tests.irt.test_dina import TAGS, simulate
from tests.server.test_file_commands import cinq as run

CHAPTERS = ["adding", "times", "squares"]  # whose notions are sums, products and powers


def written(folder, tags, people):
    _, slip, guess, answers = simulate(tags, people)
    rows = "".join(f"s{s},q{i},{int(c)},{'|'.join(tags[i])}\n" for s, i, c in zip(*answers, strict=True))
    (folder / "answers.csv").write_text(f"student,item,correct,skill\n{rows}")
    return folder / "answers.csv", slip, guess


@pytest.mark.parametrize("options", [(), ("--no-priors",)])
def test_the_command_recovers_slip_and_guess_from_the_skill_column(tmp_path, options):
    path, slip, guess = written(tmp_path, [*TAGS, "xy", "xy", "xy", "xy", ""], 3000)
    fit = json.loads(run("calibrate", path, "--model", "dina", "--json", *options).stdout)
    *tagged, untagged = sorted(fit["items"], key=lambda row: int(row["item"][1:]))
    assert np.abs([row["slip"] for row in (*tagged, untagged)] - slip).mean() < 0.03
    assert np.abs([row["guess"] for row in tagged] - guess[:-1]).mean() < 0.03
    assert (untagged["guess"], fit["merged"], fit["converged"], fit["method"]) == (None, [["x", "y"]], True, "exact")


def test_the_command_prints_a_table_and_dina_can_be_evaluated(tmp_path):
    path, *_ = written(tmp_path, [*TAGS, "xy", ""], 400)
    assert "Merged, since the same items need them: x, y." in run("calibrate", path, "--model", "dina").stdout
    report = json.loads(run("evaluate", path, "--model", "dina", "--json").stdout)
    assert report["auc"] > report["baseline"]["auc"] + 0.03


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["calibrate"], "Add a skill column"),
        (["evaluate"], "Add a skill column"),
        (["calibrate", "--prior", "b=0,1"], "Leave out --prior"),
        (["calibrate", "--engine", "pyirt"], "pyirt fits only 2PL"),
    ],
)
def test_what_dina_cannot_do_is_refused_with_the_cause(tmp_path, arguments, cause):
    done = run(*arguments, written(tmp_path, ["", ""], 30)[0], "--model", "dina")
    assert (done.exit_code, cause in done.stderr) == (1, True)


@pytest.fixture
def test(sums, client):
    school_class = SchoolClass.objects.get()
    school_class.members.add(tutor := User.objects.create(username="tim", role=Role.TUTOR))
    client.force_login(tutor)
    test = Assignment.objects.create(course=sums, kind="test", title="Check", chapters=CHAPTERS, opens=0)
    test.classes.add(school_class)
    return test


@pytest.fixture
def sit(test, phone_of, answer):
    """Call it for a new student who answers four questions a chapter: rightly, but for the picks given."""

    def take(name, **picks):
        test.classes.get().members.add(User.objects.create(username=name.lower(), name=name, role=Role.STUDENT))
        asked = [(f"{chapter}-{n}", picks.get(chapter, "right")) for chapter in CHAPTERS for n in range(4)]
        fields = {"assignment": test.id, "purpose": "test", "time": time.time()}
        phone_of(name.lower()).sync(*(answer(*each, position=n, **fields) for n, each in enumerate(asked) if each[1]))

    return take


@pytest.fixture
def get(test, client):
    address = f"/classes/{test.classes.get().pk}/diagnosis/"
    return lambda **query: client.get(address, {"assignment": test.id} | query)


def rows(response):
    return list(csv.reader(response.content.decode("utf-8-sig").splitlines()))[1:]


def test_students_who_missed_the_same_notions_are_grouped_and_names_stay_text(sit, get):
    sit("=Bo", times="wrong")
    sit("<i>Cy", times="wrong")
    sit("Di", adding="wrong", squares="wrong")
    sit("Ed")
    groups = sorted(rows(get(csv="groups")))
    assert [(group, name, set(lacking.lower().split("; "))) for group, name, _, lacking in groups] == [
        ("1", "'=Bo", {"products"}),
        ("1", "<i>Cy", {"products"}),
        ("2", "Di", {"powers", "sums"}),
    ]
    page = get().text
    assert "&lt;i&gt;Cy" in page
    assert "No answers to go on: <bdi>ada" in page
    assert rows(get(csv="notions"))[0][1:5] == ["2", "0", "2", "0"]


def test_a_notion_never_asked_or_only_skipped_gets_no_verdict(sit, get):
    sit("Bo")
    sit("Cy", times=None, squares="no such choice, so a skip")
    verdicts = {row[2].lower(): row[3] for row in rows(get(csv="chances")) if row[0] == "Cy"}
    assert verdicts == {"sums": "has", "products": "not asked", "powers": "not asked"}
    assert "Left out: 4 answers" in get().text


def test_retiring_questions_leaves_an_old_diagnosis_as_it_was(sit, get, cinq, folder):
    sit("Bo", times="wrong")
    before = rows(get(csv="chances"))
    (folder / "questions" / "times.toml").unlink()
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    assert "times-0" not in str(Assignment.objects.get().course.releases.get(live=True).open().outline.bank.items)
    assert rows(get(csv="chances")) == before


def test_a_page_with_nothing_to_diagnose_says_why(test, get):
    assert "No answers have arrived yet" in get().text
    assert rows(get(csv="chances")) == rows(get(csv="notions")) == rows(get(csv="groups")) == []
    Assignment.objects.update(kind="chapters")
    assert "A diagnosis needs a test" in get().text


def test_another_class_is_out_of_reach(test, sit, get):
    sit("Bo")
    sit("Cy")
    test.classes.get().members.remove(User.objects.get(name="Cy"))
    assert {row[0] for row in rows(get(csv="chances"))} == {"Bo"}
    test.classes.set([SchoolClass.objects.create(name="7B", key="7b", grade=7)])
    assert get().status_code == get(csv="chances").status_code == 404


def test_the_queries_do_not_grow_with_the_class(sit, get):
    counts = []
    for names in ("AB", "CDEFGH"):
        for name in names:
            sit(name, times="wrong")
        get()
        with CaptureQueriesContext(connection) as queries:
            get()
        counts.append(len(queries))
    assert counts[0] == counts[1]

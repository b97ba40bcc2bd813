import json
import math
import shutil
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from click.testing import CliRunner

from server.run.cli import main

TABLE = "chapter,title,grade,prerequisites,expected\nadding,Adding,6,,sums\ntimes,Times,7,sums,products\n"
DIFFICULTIES = np.linspace(-1.5, 1.5, 8)
needs_pyirt = pytest.mark.skipif(
    not (find_spec("pyirt") and shutil.which("cc")), reason="needs `make install-pyirt` and a C compiler"
)


def cinq(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "chapters.csv").write_text(TABLE)
    return tmp_path / "chapters.csv"


def written(folder, correct):
    rows = "".join(f"s{student},q{item},{int(right)}\n" for (student, item), right in np.ndenumerate(correct))
    (folder / "answers.csv").write_text(f"student,item,correct\n{rows}")
    return folder / "answers.csv"


def simulated(slope=1.0, floor=0.0, students=800):
    rng = np.random.default_rng(1)
    knows = rng.logistic(size=(students, 8)) < slope * (rng.normal(size=(students, 1)) - DIFFICULTIES)
    return knows | (rng.random(knows.shape) < floor)


def calibrated(*arguments):
    return json.loads(cinq("calibrate", *arguments, "--json").stdout, parse_constant=pytest.fail)


@pytest.fixture
def answers(tmp_path):
    return written(tmp_path, simulated())


def test_recommend_ranks_every_chapter_and_strategy_without_fillers(table):
    rankings = json.loads(cinq("recommend", table, "--json").stdout)
    assert [(each["chapter"], each["strategy"], len(each["ranked"])) for each in rankings] == [
        ("adding", "revision", 0),
        ("adding", "continuation", 0),
        ("adding", "deepening", 1),
        ("times", "revision", 1),
        ("times", "continuation", 1),
        ("times", "deepening", 0),
    ]


def test_recommend_can_be_narrowed(table):
    narrowed = ("recommend", table, "--chapter", "ADDING", "--strategy", "Deepening")
    score = (1 - 0.25 / 3) / math.hypot(1, 1 + math.log(3 / 2))
    ranked = [{"chapter": "times", "score": pytest.approx(score), "notions": ["sums"]}]
    assert json.loads(cinq(*narrowed, "--json").stdout) == [
        {"chapter": "adding", "strategy": "deepening", "ranked": ranked}
    ]
    assert f"{score:.3f}  times (grade 7): sums" in cinq(*narrowed).stdout


def test_an_unknown_chapter_is_met_with_the_nearest(table):
    result = cinq("recommend", table, "--chapter", "ading")
    assert result.exit_code == 1
    assert "Did you mean adding?" in result.stderr


@pytest.mark.parametrize("options", [(), ("--no-priors",)])
def test_calibrate_recovers_the_difficulties(answers, options):
    fit = json.loads(cinq("calibrate", answers, "--model", "1pl", "--json", *options).stdout)
    assert fit.keys() >= {"items", "log_likelihood", "converged", "seconds"}
    assert fit["converged"]
    assert [(item["item"], item["c"]) for item in fit["items"]] == [(f"q{n}", 0) for n in range(8)]
    assert [item["b"] for item in fit["items"]] == pytest.approx(DIFFICULTIES, abs=0.3)


def test_calibrate_uses_first_answers_only(answers):
    before = json.loads(cinq("calibrate", answers, "--json").stdout)["items"]
    answers.write_text(answers.read_text() + "".join(f"s{student},q7,1\n" for student in range(800)))
    assert json.loads(cinq("calibrate", answers, "--json").stdout)["items"] == before


def test_calibrate_prints_a_table_for_people(tmp_path):
    header, *rows, verdict = cinq("calibrate", written(tmp_path, simulated() ^ (np.arange(8) == 3))).stdout.splitlines()
    assert header.split() == ["item", "a", "se_a", "b", "se_b", "c", "se_c", "answers", "misfit", "p_value", "note"]
    assert ["likely wrong key" in row for row in rows] == [item == 3 for item in range(8)]
    assert verdict.startswith("Converged")


@pytest.mark.parametrize("options", [(), ("--no-priors",), ("--no-priors", "--prior", "b=0,2")])
def test_calibrate_returns_errors_counts_and_flags_for_awkward_items(tmp_path, options):
    correct = simulated() ^ (np.arange(8) == 3)
    correct[:, 0] = True
    path = written(tmp_path, correct)
    path.write_text(path.read_text() + "s0,rare,1\ns1,rare,0\ns2,rare,1\n")
    items = calibrated(path, "--model", "2pl", *options)["items"]
    assert [item["answers"] for item in items] == [800] * 8 + [3]
    assert [item["item"] for item in items if item["likely_wrong_key"]] == ["q3"]
    assert [item["item"] for item in items if item["steadied"]] == (["q0", "rare"] if options else [])
    assert all(abs(item["b"]) < 8 and 0 <= item["p_value"] <= 1 and item["se_c"] == 0 for item in items)
    assert 0 < 3 * items[4]["se_b"] < items[8]["se_b"]


@pytest.mark.parametrize("options", [(), ("--no-priors",), ("--no-priors", "--model", "1pl")])
def test_calibrate_copes_with_a_single_answer(tmp_path, options):
    (item,) = calibrated(written(tmp_path, np.ones((1, 1))), *options)["items"]
    assert None not in item.values()


def test_narrow_priors_hold_items_at_the_means_of_log_a_and_logit_c(answers):
    for item in calibrated(answers, "--prior", "a=0.5,0.01", "--prior", "c=-2,0.01")["items"]:
        assert (item["a"], item["c"]) == pytest.approx((math.exp(0.5), 1 / (1 + math.exp(2))), rel=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--prior c=0.2", "lacks a mean and a spread"),
        ("--prior d=0,1", "must begin with a=, b= or c="),
        ("--prior a=0,1 --prior a=0,2", "once"),
        ("--prior a=0,0", "a spread from"),
        ("--prior b=nan,1", "a mean within"),
        ("--model 2pl --prior c=-1,1", "Only 3PL"),
        ("--fixed-c 0.2", "goes with --engine pyirt"),
        ("--engine pyirt --model 3pl", "only 2PL"),
        ("--engine pyirt --prior a=0,1", "no priors"),
        ("--engine pyirt --fixed-c nan", "under 1"),
        ("--engine pyirt", "make install-pyirt"),
    ],
)
def test_calibrate_refuses_what_it_cannot_do_with_the_cause(answers, monkeypatch, options, message):
    monkeypatch.setitem(sys.modules, "pyirt", None)
    result = cinq("calibrate", answers, "--json", *options.split())
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr


@needs_pyirt
def test_pyirt_recovers_difficulties_and_not_intercepts_in_silence(tmp_path, capfd):
    fit = calibrated(written(tmp_path, simulated(1.8, 0.2, 1500)), "--engine", "pyirt", "--fixed-c", 0.2)
    assert [item["b"] for item in fit["items"]] == pytest.approx(DIFFICULTIES, abs=0.25)
    assert np.mean([item["a"] for item in fit["items"]]) == pytest.approx(1.8, abs=0.3)
    assert {(item["c"], item["se_b"]) for item in fit["items"]} == {(0.2, None)}
    assert tuple(capfd.readouterr()) == ("", "")


@needs_pyirt
def test_pyirt_without_a_compiler_asks_for_one(answers, monkeypatch, tmp_path):
    monkeypatch.setenv("CC", str(tmp_path / "no-compiler"))
    result = cinq("calibrate", answers, "--engine", "pyirt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Install a C compiler" in result.stderr


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("recommend", TABLE.replace(",7,", ",seven,"), "bad.csv, row 3: the grade is “seven”"),
        ("calibrate", "student,item,correct\ns,q,2\n", "bad.csv, row 2: correct is “2”"),
        ("calibrate", "student,item,correct\n", "bad.csv: has no answers"),
        ("calibrate", TABLE, "the header lacks student, item, correct"),
        ("calibrate", None, "does not exist"),
    ],
)
def test_a_bad_file_gets_one_message_and_no_output(tmp_path, command, content, message):
    if content:
        (tmp_path / "bad.csv").write_text(content)
    result = cinq(command, tmp_path / "bad.csv", "--json")
    assert result.exit_code != 0
    assert result.stdout == ""
    assert message in result.stderr

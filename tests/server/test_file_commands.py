import json
import math

import numpy as np
import pytest
from click.testing import CliRunner

from server.cli import main

TABLE = "chapter,title,grade,prerequisites,expected\nadding,Adding,6,,sums\ntimes,Times,7,sums,products\n"
DIFFICULTIES = np.linspace(-1.5, 1.5, 8)


def cinq(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "chapters.csv").write_text(TABLE)
    return tmp_path / "chapters.csv"


@pytest.fixture
def answers(tmp_path):
    """Simulated from the Rasch model."""
    rng = np.random.default_rng(1)
    correct = rng.logistic(size=(800, 8)) < rng.normal(size=(800, 1)) - DIFFICULTIES
    rows = "".join(f"s{student},q{item},{int(right)}\n" for (student, item), right in np.ndenumerate(correct))
    (tmp_path / "answers.csv").write_text(f"student,item,correct\n{rows}")
    return tmp_path / "answers.csv"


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


def test_calibrate_prints_a_table_for_people(answers):
    header, *rows, verdict = cinq("calibrate", answers).stdout.splitlines()
    assert (header.split(), len(rows)) == (["item", "a", "b", "c"], 8)
    assert verdict.startswith("Converged")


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

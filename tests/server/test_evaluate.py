import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import log_loss, roc_auc_score

from server.run.cli import main
from tests.irt.cohort import BANK, cohort

ANSWERS = cohort(90)[np.argsort(np.arange(3600) % 40, kind="stable")]  # students interleaved


def written(path, answers=ANSWERS, split=lambda learner: "test" if learner % 5 == 0 else "train"):
    rows = zip(answers.learner, answers.item, answers.correct, answers.time, strict=True)
    lines = [f"s{s},q{i},{'|'.join(BANK.notions[i])},{int(c)},{t:.0f},{split(s)}\n" for s, i, c, t in rows]
    path.write_text("student,item,skill,correct,timestamp,split\n" + "".join(lines))
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments), "--json"])


def test_the_scores_are_those_of_the_written_predictions(tmp_path):
    report = json.loads(run(written(tmp_path / "a.csv"), "--predictions", tmp_path / "p.csv").stdout)
    lines = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    rows, chances = [int(line["row"]) for line in lines], [float(line["p"]) for line in lines]
    assert rows == np.flatnonzero(ANSWERS.learner % 5 == 0).tolist()
    assert report["auc"] == pytest.approx(roc_auc_score(ANSWERS.correct[rows], chances), abs=1e-5)
    assert report["log_loss"] == pytest.approx(log_loss(ANSWERS.correct[rows], chances), abs=1e-5)
    assert report["auc"] > report["baseline"]["auc"] + 0.03
    assert 10_000 < report["model_bytes"] < 100_000


def test_one_held_out_students_answers_never_reach_anothers_predictions(tmp_path):
    flipped = ANSWERS[np.arange(len(ANSWERS))]
    flipped.correct[flipped.learner == 5] ^= True
    predictions = []
    for name, answers in (("a", ANSWERS), ("b", flipped)):
        run(written(tmp_path / f"{name}.csv", answers), "--predictions", tmp_path / "p.csv")
        predictions.append(np.loadtxt(tmp_path / "p.csv", delimiter=",", skiprows=1))
    changed = predictions[0][predictions[0][:, 1] != predictions[1][:, 1], 0].astype(int)
    assert set(ANSWERS.learner[changed]) == {5}


@pytest.mark.parametrize(("model", "protocol"), [("3pl", "adaptive"), ("pbbow", "random"), ("pbbow-paper", "next")])
def test_each_model_and_protocol_reports_the_fixed_keys_without_a_split(tmp_path, model, protocol):
    path = written(tmp_path / "a.csv", ANSWERS[ANSWERS.learner < 20], split=lambda _: "")
    report = json.loads(run(path, "--model", model, "--protocol", protocol).stdout)
    assert {"auc", "accuracy", "log_loss", "seconds", "model_bytes"} <= report.keys()
    assert 0.55 < report["auc"] < 1


@pytest.mark.parametrize(
    ("answers", "split", "options", "cause"),
    [
        (ANSWERS, lambda _: "train", [], "no student to hold out"),
        (ANSWERS[:450], lambda s: "test" if s else "train", ["--protocol", "random"], "more than 10 items"),
        (ANSWERS, lambda _: "", ["--protocol", "random", "--predictions", "p.csv"], "goes with --protocol next"),
    ],
)
def test_what_cannot_be_evaluated_is_refused_with_its_cause(tmp_path, answers, split, options, cause):
    result = run(written(tmp_path / "a.csv", answers, split), *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_a_student_on_both_sides_of_the_split_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("student,item,correct,split\nx,1,1,train\nx,2,0,test\ny,1,1,test\n")
    assert "“x” is in both splits" in run(tmp_path / "a.csv").stderr


@pytest.mark.parametrize("protocol", ["next", "adaptive"])
def test_deep_irt_is_scored_like_any_other_model(tmp_path, protocol):
    pytest.importorskip("torch", reason="the extra deep is not installed")
    path = written(tmp_path / "a.csv", ANSWERS[ANSWERS.learner < 30])
    report = json.loads(run(path, "--model", "deep-irt", "--protocol", protocol).stdout)
    assert 0.55 < report["auc"] < 1
    assert report["model_bytes"] > 10_000


def test_without_torch_a_deep_model_says_how_to_install_it(tmp_path):
    script = """
import atexit, sys, irt.deep
irt.deep.INSTALLED = False
atexit.register(lambda: print("torch" in sys.modules))
from server.run.cli import main
main()
"""
    arguments = ["evaluate", written(tmp_path / "a.csv"), "--model", "deep-irt"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert done.returncode
    assert "make install-deep" in done.stderr
    assert "Traceback" not in done.stderr
    assert done.stdout == "False\n"

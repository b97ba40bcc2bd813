"""The ranking that follows a refit, and the deep model that it may choose. The answers are simulated."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from irt import deep
from server.accounts.models import Origin, User
from server.fitting import judging, ranking
from server.infra.jobs import queue, training
from server.lifecycle.privacy.erasure import erase
from server.releases import deep_models
from server.releases.models import Entrant, live_release
from tests.builders import write_answers
from tests.live_school import School
from tests.server.test_refit_pages import COURSE, table

WEIGHTS = b"the weights of a model that knows the rule"


class Alternation:
    """Knows the rule of `write_alternating`, which no 3PL model can learn."""

    def __init__(self, weights, bank):
        self.bank = bank

    def start(self, grades):
        return np.zeros(len(grades))

    def observe(self, state, item, correct, time):
        state[: len(item)] = np.where(correct, -3, 3)

    def layers(self, state, learner, item, now):
        return {"rule": state[learner]}


def write_alternating(path, students):
    rows = (f"{path.stem}{who},adding-{n},{(who + n) % 2}\n" for who in range(students) for n in range(8))
    path.write_text("student,item,correct\n" + "".join(rows))
    return path


@pytest.fixture
def work(train_next):
    def run():
        while train_next():
            pass

    return run


@pytest.fixture
def trainings(monkeypatch):
    """Puts three models with known results in the deep ones' places. Lists what the good one learns from."""
    pytest.importorskip("torch", reason="the extra deep is not installed")
    from irt.deep.models import MODELS, DeepModel

    class Contrary(Alternation):
        def layers(self, *arguments):
            return {"rule": -super().layers(*arguments)["rule"]}

    def fail(*_):
        raise MemoryError("no room")

    seen = []
    monkeypatch.setitem(MODELS, "deep-irt", DeepModel(fail, Alternation))
    monkeypatch.setitem(MODELS, "forgetting", DeepModel(lambda _, rows, *__: seen.append(rows) or WEIGHTS, Alternation))
    monkeypatch.setitem(MODELS, "neural-cd", DeepModel(lambda *_: b"wrong", Contrary))
    return seen


@pytest.fixture
def refitted(cinq, sums, admin, trainings, tmp_path):
    """The address of a refit that is better than the labels, and whose ranking waits."""
    cinq("import-answers", write_alternating(tmp_path / "a.csv", 140), "--course", "sums")
    assert cinq("refit", "sums")["outcome"] == "better"
    candidate = sums.candidates.get()
    assert admin.post(f"{COURSE}ranking/?refit={candidate.pk}").status_code == 302
    return f"{COURSE}refit/?refit={candidate.pk}"


@pytest.fixture
def in_use(admin, sums, refitted, work):
    admin.post(refitted)
    work()
    assert deep_models.choice(sums).model == "forgetting"
    return refitted


def kept():
    return Entrant.objects.exclude(weights=None).count()


@pytest.mark.parametrize(
    ("installed", "students", "models"),
    [(True, 140, {"phone", "deep-irt", "forgetting", "neural-cd"}), (True, 60, set()), (False, 140, set())],
    ids=["deep models", "too few held-out students to choose one", "no deep models"],
)
def test_a_refit_trains_only_models_that_it_could_choose(
    cinq, sums, tmp_path, monkeypatch, installed, students, models
):
    monkeypatch.setattr(ranking, "FEWEST_TO_RANK", 1)
    monkeypatch.setattr(deep, "INSTALLED", installed)
    cinq("import-answers", write_alternating(tmp_path / "a.csv", students), "--course", "sums")
    cinq("refit", "sums")
    assert set(Entrant.objects.values_list("model", flat=True)) == models


def test_a_refit_ends_and_is_pushed_before_any_model_is_tried(cinq, sums, admin, refitted, tmp_path, work):
    assert admin.post(refitted).status_code == 302
    assert [(job["name"], job["state"]) for job in cinq("jobs")] == [("refit sums", "done")]
    assert all(words in admin.get(refitted).text for words in ("every 3s", "No worker"))
    (job := Entrant.objects.get(model="phone").job).task.claim("a worker that was killed")
    job.note_step("Training")
    assert "<strong>phone</strong>: running · Training" in admin.get(refitted).text
    cinq("import-answers", write_answers(tmp_path / "later.csv", 30), "--course", "sums")
    work()
    rows = {row[0].split()[0]: row for row in table(admin, refitted, "ranking")}
    scores = sums.candidates.get().report["scores"]
    assert float(rows["phone"][1]) == pytest.approx(scores["layers"][scores["kept"]]["log_loss"], abs=1e-4)
    for order, column in ("score", 1), ("size", 4), ("time", 5):
        values = [float(row[column]) for row in table(admin, f"{refitted}&by={order}", "ranking")]
        assert values == sorted(values)
    assert "every 3s" not in admin.get(refitted).text


def test_a_worker_without_the_deep_models_leaves_them_out_and_says_why(admin, refitted, work, monkeypatch):
    monkeypatch.setattr(deep, "INSTALLED", False)
    work()
    assert "left out · <bdi>forgetting needs PyTorch" in admin.get(refitted).text


def test_only_a_better_deep_model_is_used_once_its_refit_is_live_and_a_failure_spoils_no_other(
    admin, sums, refitted, work, trainings, tmp_path
):
    work()
    report = sums.candidates.get().report
    assert [len(each) for each in trainings] == [report["answers"] - report["held_out_answers"]]
    verdicts = [(row[0].split()[0], row[3]) for row in table(admin, refitted, "ranking")]
    assert verdicts == [("forgetting", "better"), ("phone", ""), ("neural-cd", "worse")]
    page = admin.get(refitted).text
    assert ("MemoryError: no room" in page, "push this refit first" in page) == (True, True)
    assert (deep_models.chosen(sums), kept()) == (None, 1)
    admin.post(refitted.replace("refit/", "ranking/"))
    assert [each.model for each in Entrant.objects.filter(state="waiting")] == ["deep-irt"]
    admin.post(refitted)
    assert deep_models.chosen(sums).bank == live_release(sums).open().outline.bank
    assert "Early warning uses forgetting" in admin.get(refitted).text
    assert not any(WEIGHTS in path.read_bytes() for path in (tmp_path / "files").rglob("*") if path.is_file())


def test_a_few_held_out_students_choose_no_deep_model(refitted, work, monkeypatch):
    monkeypatch.setattr(judging, "FEWEST_JUDGES_OF_DEEP", 140)
    work()
    assert kept() == 0


@pytest.mark.parametrize("command", ["rollback", "refit"])
def test_a_rollback_or_a_new_refit_retires_the_choice(cinq, sums, admin, in_use, command):
    cinq(command, "sums")
    assert (deep_models.chosen(sums), kept()) == (None, 0)
    asked = admin.post(in_use.replace("refit/", "ranking/"))
    assert asked.status_code == {"rollback": 302, "refit": 409}[command]


def test_an_erasure_deletes_the_weights_and_they_are_learnt_again_without_the_student(sums, in_use, work, trainings):
    for student in User.objects.filter(origin=Origin.IMPORTED).order_by("pk")[:10]:
        erase(student)
    assert (deep_models.chosen(sums), kept()) == (None, 0)
    work()
    assert len(trainings[1]) < len(trainings[0])
    assert deep_models.chosen(sums)


def test_weights_that_were_being_learnt_during_an_erasure_are_not_stored(sums, refitted, monkeypatch, train_next):
    from irt.deep.models import MODELS, DeepModel

    student = User.objects.filter(origin=Origin.IMPORTED).first()
    monkeypatch.setitem(MODELS, "forgetting", DeepModel(lambda *_: erase(student) or WEIGHTS, Alternation))
    entrant = Entrant.objects.filter(model="forgetting")
    while User.objects.filter(pk=student.pk).exists():
        assert train_next()
    assert (entrant.get().state, kept()) == ("waiting", 0)


def test_weights_that_cannot_be_loaded_give_way_to_the_phones_tracer(sums, in_use, monkeypatch):
    from irt.deep import forgetting, models

    monkeypatch.setitem(models.MODELS, "forgetting", models.DeepModel(forgetting.train, forgetting.load))
    assert (deep_models.chosen(sums), deep_models.choice(sums)) == (None, None)


@pytest.mark.parametrize(
    ("code", "minutes", "note"),
    [("import os; os._exit(9)", 30, "ended with code 9"), ("import time; time.sleep(600)", 0, "Stopped after")],
)
def test_a_process_that_dies_or_overruns_fails_its_model_alone(cinq, sums, tmp_path, monkeypatch, code, minutes, note):
    cinq("import-answers", write_answers(tmp_path / "a.csv", 60), "--course", "sums")
    cinq("refit", "sums")
    monkeypatch.setattr(deep, "INSTALLED", True)
    ranking.ask(sums.candidates.get())
    monkeypatch.setattr(training, "module_command", lambda *_: [sys.executable, "-c", code])
    monkeypatch.setattr(training, "MOST_MINUTES", minutes)
    assert queue.run_next("training")
    first, *rest = Entrant.objects.order_by("pk")
    assert (first.state, note in first.note, {each.state for each in rest}) == ("failed", True, {"waiting"})


def test_a_result_that_cannot_be_stored_fails_its_model_and_is_not_tried_for_ever(refitted, monkeypatch):
    monkeypatch.setattr(training, "_in_child", lambda *_: {"no_such_field": 1})
    assert [queue.run_next("training") for _ in range(5)] == [True, True, True, True, False]
    assert set(Entrant.objects.values_list("state", "note")) == {("failed", "Its result could not be stored.")}


_VISIT = """
import json, sys
from importlib.machinery import PathFinder
if sys.argv[1] == "blocked":
    find = PathFinder.find_spec
    PathFinder.find_spec = lambda name, *rest: None if name == "torch" else find(name, *rest)
from server.run.startup import open_database
open_database()
from django.test import Client
from server.accounts.models import User
client, pages = Client(HTTP_HOST="127.0.0.1"), []
for username, path in json.loads(sys.argv[2]):
    client.force_login(User.objects.get(username=username))
    response = client.get(path)
    assert response.status_code == 200, path
    pages.append(response.text)
assert "torch" not in sys.modules and "irt.fitting.tracer.stack" not in sys.modules
print(json.dumps(pages))
"""


def run(school, script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, env=school.environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def queue_one_model(name):
    Entrant.objects.create(candidate_id=1, model=name)
    ranking._queue(Entrant.objects.all())
    Entrant.objects.get().job.task.claim("a worker that was killed")


def test_a_worker_trains_a_real_deep_model_and_pages_work_without_importing_torch(founded_school, tmp_path):
    pytest.importorskip("torch", reason="the extra deep is not installed")
    shutil.copytree(founded_school.home.parent, tmp_path / "school")
    school = School(tmp_path / "school")
    answers = str(write_alternating(tmp_path / "a.csv", 140))
    commands = [["import-answers", answers, "--course", "sums"], ["refit", "sums"], ["publish", "sums", "--models"]]
    run(school, f"from server.run.cli import main\nfor each in {commands}: main(each, standalone_mode=False)")
    school.do(queue_one_model, "forgetting")
    ((student,),) = school.query("SELECT min(student_id) FROM traces_record")
    school.query(
        "UPDATE accounts_user SET role = iif(username = 'ada', 'admin', 'tutor') WHERE username IN ('ada', 'ben')"
    )
    school.query("INSERT INTO classes_schoolclass_members (schoolclass_id, user_id) VALUES (1, ?)", student)
    assert school.run("worker", "--once").returncode == 0
    assert school.query("SELECT state, length(weights) = size FROM releases_entrant") == [("scored", 1)]
    visits = [("ada", f"{COURSE}refit/?refit=1"), ("ben", f"/classes/1/student/?student={student}"), ("ben", "/")]
    for torch, words in ("installed", "Early warning uses forgetting"), ("blocked", "make install-deep"):
        refit, story, _ = json.loads(run(school, _VISIT, torch, json.dumps(visits)))
        assert (words in refit, "Over time" in story) == (True, True)

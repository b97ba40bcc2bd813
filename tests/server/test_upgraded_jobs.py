"""Work that the previous version queued, in the rows that it wrote, still runs and lists. The answers are simulated."""

import json
import shutil
import uuid

from server.accounts.people import find_user
from tests.builders import write_answers
from tests.live_school import School

TOKEN = "0123456789abcdef"
NIGHTLY = {
    "backup": "server.backups.making.nightly",
    "expiry of old records": "server.privacy.sweeping.sweep",
    "expiry of sign-ins": "server.accounts.signing_in.prune",
    "clearing of uploads": "server.studio.importing.trays.sweep",
    "question statistics": "server.quality.jobs.nightly",
    "count of used-up chapters": "server.releases.used_up.nightly",
    "count of use": "server.usage.jobs.nightly",
    "tag suggestions": "server.studio.mapping.searching.nightly",
}
WAITING = [
    *((f"nightly {name}", "nightly", "server.jobs.schedule.call", [path]) for name, path in NIGHTLY.items()),
    ("refit sums", "refit-sums", "server.jobs.refits.refit", ["sums", 0, False]),
    ("quality sums", "quality-sums", "server.quality.jobs.analysis", ["sums"]),
    ("count use", "use", "server.usage.jobs.count", []),
    ("suggest tags sums", "suggest-sums", "server.studio.mapping.searching.search", ["sums"]),
    ("check sums, revision 1", "check-sums", "server.studio.publishing.long_chapters.check", ["sums"]),
    (
        "export draft sums",
        "files-sums",
        "server.studio.importing.errands.errand",
        [1, 3, TOKEN, "server.studio.importing.work.export_draft", ["zip"], {}],
    ),
]


def before_the_upgrade(founded_school, tmp_path, *commands):
    school = School(shutil.copytree(founded_school.home.parent, tmp_path / "school"))
    for command in commands:
        school.cinq(*command)
    assert school.run("manage", "migrate", "jobs", "0001").returncode == 0
    return school


def store_job(school, name, turn, path, arguments, status="READY", result=None):
    id = uuid.uuid4().hex
    school.query(
        "INSERT INTO django_tasks_database_dbtaskresult (id, status, enqueued_at, args_kwargs, priority, task_path, "
        "worker_ids, queue_name, backend_name, run_after, return_value, exception_class_path, traceback) "
        "VALUES (?, ?, datetime(), ?, 0, ?, '[]', 'default', 'default', '9999-01-01 00:00:00', ?, '', '')",
        *(id, status, json.dumps({"args": arguments, "kwargs": {}}), path, result and json.dumps(result)),
    )
    school.query("INSERT INTO jobs_job (task_id, name, turn, step) VALUES (?, ?, ?, '')", id, name, turn)


def test_queued_jobs_run_and_the_others_are_listed(founded_school, tmp_path):
    school = before_the_upgrade(founded_school, tmp_path, ["add-user", "head", "--role", "admin"])
    refit = "refit sums", "refit-sums", "server.jobs.refits.refit", ["sums", 0, False]
    store_job(school, *refit, "SUCCESSFUL", "No better than the live models.")
    store_job(school, *refit, "RUNNING")
    for job in WAITING:
        store_job(school, *job)
    assert school.run("worker", "--once").returncode == 0
    finished, killed, *others = reversed(school.cinq("jobs", "--last", 100))
    assert (finished["state"], finished["outcome"]) == ("done", "No better than the live models.")
    assert (killed["state"], killed["outcome"]) == ("failed", "Its process was stopped before it finished.")
    assert [(job["name"], job["state"]) for job in others[: len(WAITING)]] == [(name, "done") for name, *_ in WAITING]
    assert [path.read_bytes()[:2] for path in school.home.glob("uploads/*/exported")] == [b"PK"]


def test_unfinished_trainings_run_and_models_that_cannot_be_chosen_are_dropped(founded_school, tmp_path):
    answers = write_answers(tmp_path / "a.csv", 60)
    school = before_the_upgrade(
        founded_school, tmp_path, ["import-answers", answers, "--course", "sums"], ["refit", "sums"]
    )
    for model, state in ("3pl", "scored"), ("phone", "running"), ("dina", "waiting"):
        columns = "candidate_id, model, state, note, digest"
        school.query(f"INSERT INTO releases_entrant ({columns}) VALUES (1, ?, ?, '', '')", model, state)
    school.query(
        "INSERT INTO planning_policy (course_id, state, note, [on], digest, chapters) "
        "VALUES (1, 'waiting', '', 0, '', '')"
    )
    school.query("UPDATE releases_release SET live = 0")  # so that the policy's training ends at its first check
    assert school.run("worker", "--once").returncode == 0
    assert school.query("SELECT model, state FROM releases_entrant ORDER BY id") == [
        ("3pl", "scored"),
        ("phone", "scored"),
    ]
    ((state, note),) = school.query("SELECT state, note FROM planning_policy")
    assert (state, "not been published" in note or "No module named" in note) == ("failed", True)


def test_a_session_that_names_the_previous_versions_backend_stays_signed_in(cinq, client):
    cinq("add-user", "head", "--role", "admin")
    client.force_login(find_user("head"), backend="server.accounts.signing_in.ThrottledBackend")
    assert client.get("/school/", follow=True).wsgi_request.user.username == "head"

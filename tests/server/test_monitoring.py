"""What a load balancer and Prometheus are told."""

import json
import resource
import time
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from prometheus_client.parser import text_string_to_metric_families

from notions.learner.records import new_id
from server.accounts.models import Role, User
from server.infra.jobs import queue
from server.run.worker import schedule
from tests.server.test_backups import stopped_copy
from tests.waiting import until


def fill_the_disk_and_free_it():
    """No file of this process may grow, as on a full disk."""
    from tests.server.conftest import Phone

    phone, unlimited = Phone("ada"), resource.getrlimit(resource.RLIMIT_FSIZE)
    phone.client.raise_request_exception = False

    def statuses():
        read = {"kind": "lesson_read", "id": new_id(), "course": "sums", "chapter": "adding", "lesson": 1}
        synced = phone.post(json.dumps({"clock": time.time(), "records": [read | {"time": time.time()}]}))
        return [synced.status_code, phone.client.get("/api/health").status_code]

    seen = [statuses()]
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    resource.setrlimit(resource.RLIMIT_FSIZE, (log.stat().st_size, unlimited[1]))
    seen.append(statuses())
    resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
    until(lambda: phone.client.get("/api/health").status_code == 200)
    return [*seen, statuses()]


def test_health_fails_while_the_disk_is_full_and_recovers(founded_school, tmp_path):
    assert stopped_copy(founded_school, tmp_path).do(fill_the_disk_and_free_it) == [[200, 200], [500, 503], [200, 200]]


def test_health_does_not_write_at_every_call(db, client):
    with CaptureQueriesContext(connection) as queries:
        assert {client.get("/api/health").status_code for _ in range(20)} == {200}
    assert sum(query["sql"].startswith("INSERT") for query in queries) <= 1


def scrape(token):
    return Client().get("/api/metrics", headers={"Authorization": f"Bearer {token}"})


def figures(token):
    families = text_string_to_metric_families(scrape(token).text)
    return {" ".join([each.name, *each.labels.values()]): each.value for family in families for each in family.samples}


def test_only_an_admins_current_token_reads_the_metrics(cinq, admin, phone):
    assert "not an active admin" in cinq.refusal("metrics-token", "ada")
    first, second = (cinq("metrics-token", "head")["token"] for _ in range(2))
    assert [scrape(token).status_code for token in ("", first, second)] == [401, 401, 200]
    assert phone.client.get("/api/metrics").status_code == 401
    assert cinq("metrics-token", "head", "--revoke") == {"revoked": True}
    assert scrape(second).status_code == 401
    third = cinq("metrics-token", "head")["token"]
    User.objects.filter(username="head").update(role=Role.TUTOR)
    assert scrape(third).status_code == 401


def test_metrics_follow_records_jobs_and_backups(cinq, admin, phone, answer, settings, tmp_path):
    settings.BACKUPS, token = tmp_path, cinq("metrics-token", "head")["token"]
    before = figures(token)
    phone.sync(answer(), answer(position=1), {"kind": "scribble"})
    for _ in range(3):
        queue.enqueue(schedule.run_nightly, "no such chore", name="broken", lock="nightly")
    queue.run_next()
    (tmp_path / "cinq.zip.age").touch()
    cinq("erase-student", "ada", "--yes")

    after = figures(token)
    grown = {name: after[name] - before[name] for name in after}
    assert (grown["cinq_records_stored_total"], grown["cinq_records_refused_total"]) == (2, 1)
    assert (grown["cinq_jobs ready"], grown["cinq_jobs failed"], grown["cinq_jobs_failing"]) == (2, 1, 1)
    assert grown["cinq_last_backup_timestamp_seconds"] == pytest.approx(time.time(), abs=600)
    assert (grown["cinq_accounts student"], after["cinq_worker_up"], after["cinq_database_bytes"] > 0) == (-1, 0, True)

from contextlib import closing

import pytest

from mobile_app.device import sync
from tests.faults.simulation import Simulation
from tests.faults.sites import District
from tests.private_s3 import MISSING, S3
from tests.web_phone import can_run_the_web_app, needs_the_web_app


def test_a_thousand_faults_lose_no_answer_double_none_and_leave_no_debris(tmp_path):
    report = Simulation(tmp_path, 1000, seed=0, browsers=int(can_run_the_web_app())).run()

    answers = report["answers"]
    assert report["faults"] >= 1000
    assert answers["of those, stored exactly once"] > max(0.8 * answers["feedback shown"], 300)
    assert report["downloads resumed within a part"] > 0
    needs_the_web_app()
    assert answers["feedback shown in a browser, each stored exactly once"] > 10


@pytest.mark.skipif(bool(MISSING), reason=MISSING)
def test_two_servers_and_two_workers_that_share_no_folder_lose_no_answer(tmp_path, postgresql):
    with closing(S3()) as s3:
        report = Simulation(tmp_path, 200, seed=0, district=District(tmp_path, postgresql, s3)).run()

    answers = report["answers"]
    assert answers["of those, stored exactly once"] > max(0.7 * answers["feedback shown"], 60)
    assert report["jobs"]["done"] > 0
    assert len(list(tmp_path.glob("*/home"))) == 5
    assert not list(tmp_path.glob("*/home/files"))


def test_the_simulation_catches_a_phone_that_clears_its_outbox_before_the_reply(tmp_path, monkeypatch):
    batch = sync._batch

    def hasty_batch(store):
        outbox = batch(store)
        store.confirm([row for row, *_ in outbox])
        return outbox

    monkeypatch.setattr(sync, "_batch", hasty_batch)
    simulation = Simulation(tmp_path, 50, seed=0)
    simulation.kinds = [kind for kind in simulation.kinds if kind[0] in ("request dropped", "reply lost")]
    with pytest.raises(AssertionError, match="never reached the server"):
        simulation.run()

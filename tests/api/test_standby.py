import threading

import psutil

from tests.api.kit import is_running, until
from worker.standby import Standby


def test_a_job_gets_the_waiting_child_or_else_a_live_one():
    standby = Standby("json:loads")
    waiting = standby.prepare()
    assert standby.take() is waiting
    waiting.kill()

    dead = standby.prepare()
    psutil.Process(dead.pid).kill()
    until(lambda: dead.exit_code is not None)
    fresh = standby.prepare()
    assert fresh is not dead and is_running(fresh.pid)
    standby.close()
    assert not is_running(fresh.pid)


def test_an_engine_that_cannot_load_says_why_at_once(caplog):
    standby = Standby("no_such_engine:make_font")
    assert not standby.has_cuda(threading.Event())
    standby.close()
    assert "no_such_engine" in caplog.records[-1].reason

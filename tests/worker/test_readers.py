import os
import sys
import time
from contextlib import closing

import pytest

from foundry.core.errors import HandfontError
from store.settings import Settings
from tests.api.kit import is_running, until
from worker import decoding
from worker.readers import Readers


@pytest.fixture
def readers():
    with closing(Readers(Settings(reader_megabytes=1024))) as readers:
        yield readers


def test_a_reader_is_reused_even_after_a_refusal(readers):
    pid = readers.call(os.getpid)
    with pytest.raises(HandfontError, match="Nothing was written"):
        readers.call(decoding.read_strokes, "永", [])
    assert readers.call(os.getpid) == pid != os.getpid()
    readers.close()
    assert not is_running(pid)


def test_a_reader_does_not_wait_for_the_database_libraries(readers):
    modules = readers.call(eval, "list(__import__('sys').modules)")
    assert "store.incoming" in modules and "sqlalchemy" not in modules


@pytest.mark.parametrize("call", [(os._exit, 9), (int, "not a number")])
def test_a_crash_costs_one_call(readers, call):
    with pytest.raises(HandfontError, match="could not be read"):
        readers.call(*call)
    assert readers.call(abs, -1) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_is_capped(readers):
    with pytest.raises(HandfontError, match="could not be read"):
        readers.call(bytearray, 2**31)


def test_a_reader_that_died_while_idle_is_replaced(readers):
    pid = readers.call(os.getpid)
    os.kill(pid, 9)
    until(lambda: not is_running(pid))
    assert readers.call(os.getpid) != pid


def test_a_hang_is_cut_short():
    with closing(Readers(Settings(read_seconds=0.5))) as readers, pytest.raises(HandfontError) as refusal:
        readers.call(time.sleep, 600)
    assert refusal.value.code == "too_slow"

import pytest

from worker.heartbeat import seconds_left


def test_the_estimate_starts_from_the_usual_time_and_follows_the_real_pace():
    assert seconds_left(elapsed=3, progress=0, usual=100) == 100
    assert seconds_left(elapsed=25, progress=0.25, usual=100) == pytest.approx(75)
    assert 75 < seconds_left(elapsed=100, progress=0.25, usual=100) < 300
    assert seconds_left(elapsed=300, progress=0.75, usual=100) == pytest.approx(100)

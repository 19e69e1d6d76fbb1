"""The real engine on a character set of about 130, for a server's HANDFONT_ENGINE and for direct calls."""

from contextlib import contextmanager
from unittest.mock import patch

from foundry import pipeline
from foundry.reference import Reference, Repertoire, bundled
from tests.worker.standin import wait_while_held

CHARSET = bundled().by_frequency()[:1200:10] + "亲爱的朋友好久不见"


@contextmanager
def small_charset():
    with patch.object(Reference, "repertoire", lambda _, options: Repertoire(CHARSET + options.also, "")):
        yield


make_font = small_charset()(pipeline.make_font)
learn_ways = small_charset()(pipeline.learn_ways)


def make_font_and_wait(samples, options, *more, **past):
    """For a server. A test can hold its build, as it can the stand-in's, to look at it on the way."""
    result = make_font(samples, options, *more, **past)
    wait_while_held(options.name)
    return result

"""The real engine on a character set of about 130, for a server's HANDFONT_ENGINE and for direct calls."""

from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from foundry import pipeline
from foundry.reference import Reference, Repertoire, bundled

CHARSET = bundled().by_frequency()[:1200:10] + "亲爱的朋友好久不见"
ENVIRONMENT = {"HANDFONT_ENGINE": f"{__name__}:make_font", "PYTHONPATH": str(Path(__file__).parents[2])}


@contextmanager
def small_charset():
    with patch.object(Reference, "repertoire", lambda _, options: Repertoire(CHARSET + options.also, "")):
        yield


make_font = small_charset()(pipeline.make_font)
learn_ways = small_charset()(pipeline.learn_ways)

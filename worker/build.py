"""The child process of a job: samples in, news and a font out. It touches neither database nor storage.

Its argument names the engine, which it loads before the order comes.
"""

import json
import os
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foundry.core.errors import HandfontError, InputError
from foundry.core.options import Options
from foundry.core.process import dedicate
from worker.process import Parent, load


@dataclass
class Reporter:
    """The pipeline's `Progress`, passed on as (kind, content) messages."""

    parent: Parent

    def advance(self, stage: str, done: float) -> None:
        self.parent.send(("advance", (stage, float(done))))

    def preview(self, png: bytes) -> None:
        self.parent.send(("preview", png))

    def notice(self, message: str) -> None:
        self.parent.send(("notice", message))


def _past(order: dict[str, Any], progress: Reporter) -> dict[str, Any]:
    """The pipeline's `earlier` and `choices`, where there are any."""
    past: dict[str, Any] = {}
    if order["choices"]:
        from foundry.core.choices import Choice

        past["choices"] = {char: Choice.model_validate(each) for char, each in order["choices"].items()}
    if order["earlier"] and b'"lineage"' in order["earlier"][1]:  # not from release 0.3.0
        from foundry.font.lineage import read_earlier

        try:
            past["earlier"] = read_earlier(*order["earlier"])
        except InputError:
            progress.notice("The current font's files are damaged, so this one starts afresh.")
    return past


def build(order: dict[str, Any], progress: Reporter) -> dict[str, bytes]:
    from foundry.intake.storage import from_pngs

    samples = from_pngs(order["samples"])
    result = load(sys.argv[1])(
        samples, Options(**order["options"]), progress, Path(order["cache"]), **_past(order, progress)
    )
    return {
        "font.ttf": result.ttf,
        "font.woff2": result.woff2,
        "specimen.png": result.specimen,
        "report.json": json.dumps(result.report, ensure_ascii=False).encode(),
    }


def has_cuda() -> bool:
    """An engine that has not loaded torch has no use for a GPU."""
    torch = sys.modules.get("torch")
    return torch is not None and bool(torch.cuda.is_available())


def get_ready() -> None:
    """Uses the wait for an order, which a user spends writing. The job meets any fault again."""
    if pipeline := sys.modules.get("foundry.pipeline"):
        with suppress(Exception):
            load("worker.rehearsal:rehearse_if_due")()
            pipeline.load_while_idle()


def die_with_lease(parent: Parent, seconds: float) -> None:
    """The parent sends a word after each heartbeat."""
    while True:
        parent.receive(seconds)


def main() -> None:
    parent = Parent()
    dedicate()
    try:
        load(sys.argv[1])
    except Exception as error:  # `build` meets it again, and reports it to the job
        parent.send(("unloadable", f"{error}" if isinstance(error, HandfontError) else f"{error!r}"))
    else:
        parent.send(("loaded", has_cuda()))
        get_ready()
    while (order := parent.receive()) == "alive":
        pass
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["TEMP"] = order["scratch"]
    threading.Thread(target=die_with_lease, args=(parent, order["lease_seconds"]), daemon=True).start()
    try:
        parent.send(("done", build(order, Reporter(parent))))
    except HandfontError as error:
        parent.send(("refused", (error.code, error.message)))
    except Exception as error:
        parent.send(("crashed", (type(error).__name__, str(error), traceback.format_exc())))
    threading.Event().wait()  # to be killed, together with any pool that the engine left


if __name__ == "__main__":
    main()

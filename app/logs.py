"""Logs of the server and the worker: JSON lines, or plain ones on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Any

from store.settings import Settings

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


class Lines(logging.Formatter):
    """Whatever is passed as `extra`, such as the job's id, becomes a field."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, Any] = {key: value for key, value in vars(record).items() if key not in _BUILT_IN}
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        time = datetime.fromtimestamp(record.created, UTC)
        if self._as_json:
            head = {"time": time.isoformat(timespec="milliseconds"), "level": record.levelname.lower()}
            return json.dumps(head | {"message": record.getMessage()} | fields, default=str)
        pairs = (f"{key}={value}" for key, value in fields.items())
        return " ".join([f"{time.astimezone():%H:%M:%S}", record.getMessage(), *pairs])


def start_logging(settings: Settings) -> None:
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for ours in ("app", "store", "worker"):
        logging.getLogger(ours).setLevel(logging.INFO)

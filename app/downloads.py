"""Answers that are files."""

import re
from typing import Any
from urllib.parse import quote

from fastapi import Response


def attachment(name: str, suffix: str) -> dict[str, str]:
    """The header that saves a file under a user's name for it, which stays text."""
    stem = re.sub(r'[\\/:*?"<>|]', "_", name).strip(". ") or "handfont"
    encoded = quote(stem + suffix, safe="")
    return {"Content-Disposition": f"attachment; filename=\"handfont{suffix}\"; filename*=UTF-8''{encoded}"}


def documented_file(media_type: str) -> dict[str, Any]:
    """Arguments for the route of a file."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}

"""Finds the user's choices in an export: the ZIP itself, or the folder that it was unpacked into."""

import io
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from foundry.core.choices import CHOICES_FILE, Choice, ChoicesFile
from foundry.core.errors import InputError
from foundry.intake import limits
from foundry.intake.archives import content_of, is_zip
from foundry.intake.problems import Refusal


def choices_in_paths(paths: Iterable[Path]) -> dict[str, Choice]:
    """A later export's choice for a character replaces an earlier one's. Raises InputError."""
    choices: dict[str, Choice] = {}
    for path in paths:
        files = sorted([*path.rglob(CHOICES_FILE), *path.rglob("*.zip")]) if os.path.isdir(path) else [path]  # noqa: PTH112
        for file in files:
            try:
                with file.open("rb") as stream:
                    if file.name == CHOICES_FILE:
                        choices |= _parsed(str(file), stream.read(limits.MAX_FILE_BYTES))
                    else:
                        choices |= choices_in_zip(str(file), stream)
            except OSError:  # the reading of its samples says so
                continue
    return choices


def choices_in_zip(name: str, file: IO[bytes]) -> dict[str, Choice]:
    """Nothing for a file that is no ZIP, or a damaged one. Raises InputError."""
    if not is_zip(file.read(4)):
        return {}
    file.seek(0)
    if (data := file.read(limits.MAX_FILE_BYTES)).count(b"PK\1\2") > 2 * limits.MAX_FILES:
        return {}
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return {}
    for entry in archive.infolist():
        if entry.filename.rpartition("/")[2] == CHOICES_FILE:
            content = content_of(archive, entry)
            if isinstance(content, Refusal):
                raise content.about(f"{name}/{CHOICES_FILE}")
            return _parsed(f"{name}/{CHOICES_FILE}", content)
    return {}


def _parsed(name: str, data: bytes) -> dict[str, Choice]:
    try:
        return ChoicesFile.model_validate_json(data.decode("utf-8-sig")).characters
    except (ValidationError, UnicodeDecodeError):
        raise InputError(
            "bad_choices",
            f"{name} is damaged, or from a later release; export the hand again, or delete that file.",
        ) from None

"""A hand as a ZIP of pictures and choices, which `handfont make` and the upload read back whole."""

import json
from itertools import groupby
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZipFile

from foundry.core.choices import CHOICES_FILE
from foundry.core.sample import Source
from foundry.intake.characters import file_name
from foundry.intake.storage import from_png, to_png
from store import choices, samples
from store.store import Store

BATCH = 500  # pictures in memory at a time


def write_export(store: Store, hand_id: str, file: IO[bytes]) -> None:
    """`U+6C38.png` is the chosen sample, and `U+6C38 (2).png` the next. Each records its source and doubt."""
    rows = [row for row in samples.of_hand(store, hand_id) if not row.set_aside]
    rows.sort(key=lambda row: (row.char, not row.usable, -row.rank))
    names = {
        row.id: file_name(char, copy)
        for char, group in groupby(rows, lambda row: row.char)
        for copy, row in enumerate(group, 1)
    }
    with ZipFile(file, "w") as archive:
        for start in range(0, len(rows), BATCH):
            for row, png in samples.pictures(store, hand_id, [row.id for row in rows[start : start + BATCH]]):
                if row.confirmed or row.char != row.read_as:  # its note's doubt, score or label is outdated
                    png = to_png(from_png(row.char, png, cast(Source, row.source)))
                archive.writestr(names[row.id], png)
        if chosen := choices.current(store, hand_id)[0]:
            document = json.dumps(
                {"version": 1, "characters": chosen}, ensure_ascii=False, separators=(",", ":")
            )
            archive.writestr(CHOICES_FILE, document, ZIP_DEFLATED, 3)

"""A data folder as one ZIP, and back. Neither direction migrates, so a backup can precede an upgrade."""

import shutil
import sqlite3
import zipfile
import zlib
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from store.database import is_known_revision
from store.errors import StoreError
from store.files import attempt_folder, cache_folder, flush
from store.settings import DATABASE_FILE, FILES_FOLDER, KEY_FILE

# A log that stayed beside another database would corrupt it, so the logs go first.
REPLACED = (f"{DATABASE_FILE}-wal", f"{DATABASE_FILE}-shm", DATABASE_FILE, FILES_FOLDER)


def write_backup(data: Path, target: Path) -> int:
    """The database at one moment, the fonts and stages that it names, and the key. Returns how many hands."""
    if not (data / DATABASE_FILE).is_file():
        raise StoreError("no_data", f"{data} holds no handfont database; give the server's folder as --data.")
    if target.exists() and not _is_backup(target):
        raise StoreError("would_overwrite", f"{target} exists and is not a backup; choose another name.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".handfont-") as scratch:
        snapshot, partial = Path(scratch, DATABASE_FILE), Path(scratch, "backup")
        hands, folders = _snapshot(data / DATABASE_FILE, snapshot)
        partial.touch(mode=0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(snapshot, DATABASE_FILE)
            found = (path for folder in folders for path in (data / FILES_FOLDER / folder).glob("*"))
            results = (path for path in found if "#" not in path.name)  # obstore's mark of a half-written one
            for path in (data / KEY_FILE, *results):
                with suppress(FileNotFoundError):  # there is no key, or the file has just been erased
                    archive.write(path, path.relative_to(data))
        flush(partial)
        partial.replace(target)
    return hands


def _snapshot(database: Path, copy: Path) -> tuple[int, list[str]]:
    try:
        with closing(sqlite3.connect(database)) as live, closing(sqlite3.connect(copy)) as snapshot:
            live.backup(snapshot)
            snapshot.execute("PRAGMA journal_mode = DELETE")
            done = snapshot.execute(
                "SELECT hand_id, id, lease FROM jobs WHERE state = 'succeeded'"
            ).fetchall()
            snapshot.row_factory = sqlite3.Row
            hands = map(dict, snapshot.execute("SELECT * FROM hands"))
            # Release 0.3.0 has no such column, and its stages are of no use to this one.
            stages = [cache_folder(hand["id"], hand["cache"]) for hand in hands if "cache" in hand]
            return _count_hands(snapshot), [*(attempt_folder(*job) for job in done), *stages]
    except sqlite3.DatabaseError as error:
        raise StoreError(
            "backup_failed", f"{database} cannot be copied ({error}); nothing was written."
        ) from None


def restore_backup(source: Path, data: Path, replace: bool) -> int:
    """Changes nothing until the backup has been unpacked and checked. Returns the number of hands."""
    if not _is_backup(source):
        raise _not_a_backup(source)
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The lock that a starting server takes.
    with (
        FileLock(data / f"{DATABASE_FILE}.lock"),
        TemporaryDirectory(dir=data, prefix=".restore-") as scratch,
    ):
        if not replace and any((data / name).exists() for name in (DATABASE_FILE, FILES_FOLDER)):
            raise StoreError(
                "data_exists",
                f"{data} already holds data; add --replace to erase it, or choose another --data.",
            )
        _require_unused(data / DATABASE_FILE)
        new, old = Path(scratch, "new"), Path(scratch, "old")
        hands = _unpack(source, new)
        old.mkdir()
        replaced = (*REPLACED, KEY_FILE) if (new / KEY_FILE).exists() else REPLACED
        _move_all(
            [(data / name, old / name) for name in replaced]
            + [(new / name, data / name) for name in (FILES_FOLDER, KEY_FILE, DATABASE_FILE)]
        )
    return hands


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """All that exist, or none: a folder may be a mount point, or on Windows hold an open file."""
    with ExitStack() as undo:
        for source, target in moves:
            with suppress(FileNotFoundError):
                source.rename(target)
                undo.callback(target.rename, source)
        undo.pop_all()


def _unpack(source: Path, folder: Path) -> int:
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(folder.parent).free:
                raise StoreError("disk_full", f"There is no room to unpack {source}; free some space first.")
            archive.extractall(folder)
        with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
            (revision,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
            hands = _count_hands(database)
    except (zipfile.BadZipFile, zlib.error, EOFError, sqlite3.DatabaseError):
        raise _not_a_backup(source) from None
    if not is_known_revision(revision):
        raise StoreError(
            "newer_database", f"A newer handfont wrote {source}; upgrade this one to restore it."
        )
    for path in folder.rglob("*"):
        if path.is_file():
            path.chmod(0o600)
            flush(path)
    return hands


def _count_hands(database: sqlite3.Connection) -> int:
    (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError("it is damaged")
    return database.execute("SELECT count(*) FROM hands").fetchone()[0]


def _require_unused(database: Path) -> None:
    """Every open connection to a database with a log holds a shared lock on it."""
    if not database.exists():
        return
    try:
        with closing(sqlite3.connect(database, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:  # any other is damage, which is what a restore is for
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise StoreError("data_in_use", f"A server is using {database.parent}; stop it first.") from None


def _is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return DATABASE_FILE in archive.namelist()
    return False


def _not_a_backup(path: Path) -> StoreError:
    return StoreError(
        "not_a_backup", f"{path} is missing, damaged or not from `handfont backup`; nothing was changed."
    )

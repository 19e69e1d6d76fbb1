"""Puts the compiled potrace in an environment's folder `potrace`, without a compiler or an administrator.

PyPI has no wheel of it. foundry/font/potrace.py looks in that folder when the program is not on PATH.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

PROGRAM_FOLDERS = ("bin", "Library/bin")  # the second is conda's on Windows
SECONDS = 180  # for each step; the font can be made without the program, so nobody waits longer for it


def provide(environment: Path, python: Path) -> bool:
    """Whether there is a potrace now."""
    folder = environment / "potrace"
    if shutil.which("potrace") or _runs(folder):
        return True
    for fetch in (_from_debian, _from_conda_forge):
        with suppress(OSError, subprocess.SubprocessError):
            fetch(folder, python)
        if _runs(folder):
            return True
        shutil.rmtree(folder, ignore_errors=True)
    return False


def _run(*command: str | Path, cwd: str | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, capture_output=True, timeout=SECONDS)


def _runs(folder: Path) -> bool:
    for place in PROGRAM_FOLDERS:
        with suppress(OSError, subprocess.SubprocessError):
            _run(folder / place / "potrace", "--version")
            return True
    return False


def _from_debian(folder: Path, _: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _run("apt-get", "download", "potrace", "libpotrace0", cwd=scratch)
        for package in Path(scratch).glob("*.deb"):
            _run("dpkg-deb", "--extract", package, scratch)
        (folder / "bin").mkdir(parents=True, exist_ok=True)
        for library in Path(scratch).glob("usr/lib/*/libpotrace.so.0"):
            shutil.copy(library, folder)
        shutil.copy(Path(scratch, "usr/bin/potrace"), folder)
    program = folder / "bin" / "potrace"
    program.write_text('#!/bin/sh\nhere=${0%/*}/..\nLD_LIBRARY_PATH=$here exec "$here/potrace" "$@"\n')
    program.chmod(0o755)


def _from_conda_forge(folder: Path, python: Path) -> None:
    _run(python, "-m", "pip", "install", "--only-binary", ":all:", "py-rattler>=0.28,<0.29")
    _run(python, "-P", __file__, "potrace", folder)


async def _link(package: str, folder: str) -> None:
    """Runs in the environment, which has the conda client."""
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=folder, show_progress=False)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_link(*sys.argv[1:]))

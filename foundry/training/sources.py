"""Fetches a published package by name with its registry's own client, and reads files in it."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path


def from_npm(name: str, version: str, cache: Path) -> Path:
    archive = cache / f"{name.removeprefix('@').replace('/', '-')}-{version}.tgz"
    if not archive.exists():
        subprocess.run(
            [shutil.which("npm") or "npm", "pack", "--silent", f"{name}@{version}"], cwd=cache, check=True
        )
    return archive


def from_pypi(name: str, version: str, cache: Path) -> Path:
    pattern = f"{name}-{version}*"
    if not any(cache.glob(pattern)):
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", f"{name}=={version}"]
        subprocess.run(download, cwd=cache, check=True)
    return next(cache.glob(pattern))


def from_debian(name: str, cache: Path) -> Path:
    """The package's files as a tarball, in the version that this system's release has."""
    archive = cache / f"{name}.tar"
    if not archive.exists():
        subprocess.run(["apt-get", "download", "-qq", name], cwd=cache, check=True)
        unpack = ["dpkg-deb", "--fsys-tarfile", str(next(cache.glob(f"{name}_*.deb")))]
        archive.write_bytes(subprocess.run(unpack, stdout=subprocess.PIPE, check=True).stdout)
    return archive


def members(archive: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in a wheel or tarball that matches the glob."""
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            yield from ((name, wheel.read(name)) for name in wheel.namelist() if fnmatch(name, pattern))
        return
    with tarfile.open(archive) as tarball:
        for entry in tarball:
            if fnmatch(entry.name, pattern) and (file := tarball.extractfile(entry)):
                yield entry.name, file.read()


def member(archive: Path, pattern: str) -> bytes:
    return next(members(archive, pattern))[1]

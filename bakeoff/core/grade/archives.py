"""Unpacks a zip of submissions, which may come from anyone."""

import zipfile
import zlib
from pathlib import Path
from tempfile import mkdtemp

from bakeoff.core.contract.errors import InputError

MOST_FILES = 50_000
MOST_BYTES = 2 << 30
BYTES_TRUSTED, MOST_GROWTH = 20 << 20, 100  # past the first, a zip may grow only so many times


def unzipped(path: Path, room: Path) -> Path:
    """A new folder in `room`. zipfile keeps each member within it, and to its declared size."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            allowed = min(MOST_BYTES, max(BYTES_TRUSTED, MOST_GROWTH * path.stat().st_size))
            if size > allowed or len(members) > MOST_FILES:
                raise InputError(
                    f"{path.name} is refused as a possible zip bomb: it would unpack to "
                    f"{size / 1e6:,.0f} MB in {len(members):,} files"
                )
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as Windows may write them
            archive.extractall(folder := mkdtemp(dir=room), members)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise InputError(f"{path.name} cannot be unpacked: {error}") from None
    return Path(folder)

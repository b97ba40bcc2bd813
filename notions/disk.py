"""Making a change to a folder outlast a power cut."""

import os
from pathlib import Path


def flush_names(folder: Path) -> None:
    """A file that was flushed and then renamed can still lose its name. Windows cannot flush a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

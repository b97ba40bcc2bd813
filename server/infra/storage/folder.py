"""Django's storage in a folder, with the few things more that scratch files need. `Bucket` has them too."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files.storage import FileSystemStorage


class Folder(FileSystemStorage):
    def has_folder(self, folder: str) -> bool:
        return Path(self.path(folder)).is_dir()

    def touch_folder(self, folder: str) -> None:
        """Makes it, or makes it new. Only the owner can open it."""
        Path(self.path(folder)).mkdir(mode=0o700, parents=True, exist_ok=True)
        os.utime(self.path(folder))

    def delete_folder(self, folder: str) -> None:
        shutil.rmtree(self.path(folder), ignore_errors=True)

    def folder_times(self, parent: str) -> dict[str, float]:
        """When each folder in `parent` was last touched or added to."""
        times = {}
        for folder in Path(self.path(parent)).glob("*"):
            with suppress(FileNotFoundError):
                times[folder.name] = folder.stat().st_mtime
        return times

    @contextmanager
    def on_disk(self, name: str) -> Iterator[Path]:
        """For a reader that needs a path. It ends in the file's own name."""
        yield Path(self.path(name))

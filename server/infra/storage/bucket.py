"""django-storages' S3 backend, made to fail as a folder does and to do what `Folder` does. It needs the extra `s3`."""

# mypy: disable-error-code="import-untyped, import-not-found"

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, Any

import boto3
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.base import ContentFile, File
from storages.backends.s3 import S3Storage

from server.infra.home import home
from server.infra.private_files import UNFINISHED

_IN_MEMORY = 5_000_000  # bytes of an open file
_FOLDER_MARK = ".folder"  # a bucket has no empty folder, and no time for one
_CLIENT = Config(
    connect_timeout=3,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=32,
    defaults_mode="legacy",  # "auto" would ask the instance-metadata service where it is
    # Not every compatible store knows the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@cache
def _resource(_process: int, endpoint: str | None, region: str, *keys: str | None) -> Any:
    """One for each process. The library's one for each thread would load the API's description every time."""
    return boto3.Session(*keys, region_name=region).resource("s3", endpoint_url=endpoint, config=_CLIENT)


class Bucket(S3Storage):
    transfer_config = TransferConfig(use_threads=False)
    # Or a name that ends in .gz would be given an encoding, which a store may undo.
    object_parameters = {"ContentType": "application/octet-stream"}

    @property
    def connection(self) -> Any:
        keys = self.access_key, self.secret_key, self.security_token
        return _resource(os.getpid(), self.endpoint_url, self.region_name, *keys)

    @property
    def bucket(self) -> Any:
        return self.connection.Bucket(self.bucket_name)

    @contextmanager
    def _as_a_folder_fails(self, name: str) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError) as error:
            code = error.response["Error"].get("Code") if isinstance(error, ClientError) else type(error).__name__
            if code in ("NoSuchKey", "404"):
                raise FileNotFoundError(f"The bucket {self.bucket_name} has no file {name}.") from error
            raise OSError(
                f"The bucket {self.bucket_name} at {self.endpoint_url or 'Amazon'} cannot be used "
                f"({code}). Check the store, CINQ_FILES and the AWS_* variables."
            ) from error

    def _object(self, name: str) -> Any:
        return self.bucket.Object(self._normalize_name(name))

    def _within(self, folder: str) -> Any:
        return self.bucket.objects.filter(Prefix=self._normalize_name(f"{folder}/"))

    def _download(self, name: str, copy: IO[bytes]) -> None:
        """In one request, so a file that is being replaced is read whole, old or new."""
        with self._as_a_folder_fails(name), closing(self._object(name).get()["Body"]) as body:
            shutil.copyfileobj(body, copy)

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """For reading only."""
        copy = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        try:
            self._download(name, copy)
        except BaseException:
            copy.close()
            raise
        copy.seek(0)
        return File(copy, name)

    def _save(self, name: str, content: "File[bytes]") -> str:
        with self._as_a_folder_fails(name):
            return str(super()._save(name, content))

    def delete(self, name: str) -> None:
        with self._as_a_folder_fails(name):
            super().delete(name)

    def exists(self, name: str) -> bool:
        """True of a folder at the top too. Deeper ones would cost every missing file a second request."""
        with self._as_a_folder_fails(name):
            return bool(super().exists(name)) or ("/" not in name and self.has_folder(name))

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        with self._as_a_folder_fails(name):
            folders, files = super().listdir(name)
        return folders, files

    def size(self, name: str) -> int:
        with self._as_a_folder_fails(name):
            return int(super().size(name))

    def get_modified_time(self, name: str) -> datetime:
        with self._as_a_folder_fails(name):
            modified: datetime = super().get_modified_time(name)
        return modified

    def version(self, name: str) -> str:
        """Changes whenever the file's content does."""
        with self._as_a_folder_fails(name):
            return str(self._object(name).e_tag)

    def has_folder(self, folder: str) -> bool:
        with self._as_a_folder_fails(folder):
            return any(True for _ in self._within(folder).page_size(1))

    def touch_folder(self, folder: str) -> None:
        self.save(f"{folder}/{_FOLDER_MARK}", ContentFile(b""))

    def delete_folder(self, folder: str) -> None:
        with self._as_a_folder_fails(folder):
            for each in list(self._within(folder)):
                each.delete()

    def folder_times(self, parent: str) -> dict[str, float]:
        times: dict[str, float] = {}
        with self._as_a_folder_fails(parent):
            for each in self._within(parent):
                folder = PurePosixPath(each.key).relative_to(self._normalize_name(parent)).parts[0]
                times[folder] = max(times.get(folder, 0.0), each.last_modified.timestamp())
        return times

    @contextmanager
    def on_disk(self, name: str) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=home()) as folder:
            path = Path(folder, PurePosixPath(name).name)
            with path.open("wb") as copy:
                self._download(name, copy)
            yield path

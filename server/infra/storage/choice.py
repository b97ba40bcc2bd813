"""Reads CINQ_FILES into Django's STORAGES."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from notions.errors import Refused
from server.infra.home import home

SHARED = "shared"  # the storage for what else of a home every machine needs. Only a bucket has it

_BUCKET = re.compile(r"s3://(?P<bucket>[a-z0-9][a-z0-9.-]+)(?P<prefix>(/[\w-][\w.-]*)*)/?")
_ENDPOINT = re.compile(r"https?://[^\s/@]+(/\S*)?")
_KEYS = "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"


def names_a_bucket(environment: Mapping[str, str]) -> bool:
    return "://" in environment.get("CINQ_FILES", "")


def read_storages(environment: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """A bucket is laid out as a home is, with `files/` and `uploads/` beside the keys."""
    if not names_a_bucket(environment):
        folder = Path(environment.get("CINQ_FILES") or home() / "files").expanduser().absolute()
        options = {"location": folder, "allow_overwrite": True}
        return {"default": {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": options}}
    if not (named := _BUCKET.fullmatch(environment["CINQ_FILES"])):
        raise Refused("CINQ_FILES is neither a folder nor of the form s3://bucket/prefix.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise Refused("CINQ_FILES names an S3 store, which needs the extra `s3`. Install it with `make install-s3`.")
    access = {"bucket_name": named["bucket"], **_access(environment)}
    return {
        alias: {"BACKEND": "server.infra.storage.bucket.Bucket", "OPTIONS": access | {"location": place.lstrip("/")}}
        for alias, place in (("default", f"{named['prefix']}/files"), (SHARED, named["prefix"]))
    }


def _access(environment: Mapping[str, str]) -> dict[str, str | None]:
    """Without keys, boto3 would search the machine and its network for some."""
    if missing := [name for name in _KEYS if not environment.get(name)]:
        raise Refused(f"CINQ_FILES names an S3 store, so set {' and '.join(missing)}.")
    endpoint = environment.get("AWS_ENDPOINT_URL_S3") or environment.get("AWS_ENDPOINT_URL") or None
    if endpoint and not _ENDPOINT.fullmatch(endpoint):
        raise Refused("AWS_ENDPOINT_URL is not of the form https://host:port.")
    return {
        "access_key": environment[_KEYS[0]],
        "secret_key": environment[_KEYS[1]],
        "security_token": environment.get("AWS_SESSION_TOKEN") or None,
        "session_profile": None,
        "endpoint_url": endpoint,
        "region_name": environment.get("AWS_REGION") or environment.get("AWS_DEFAULT_REGION") or "us-east-1",
    }

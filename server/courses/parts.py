"""A course's files, each named by its SHA-256."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from notions.release import Part, digest_of


class Parts:
    def __init__(self, course: str) -> None:
        self._course = course

    def name(self, digest: str) -> str:
        return f"{self._course}/{digest}"

    def save(self, data: bytes) -> Part:
        part = Part(digest_of(data), len(data))
        name = self.name(part.digest)
        # A file of another size was cut short when its writer was killed.
        if not default_storage.exists(name) or default_storage.size(name) != part.size:
            default_storage.save(name, ContentFile(data))
        return part

    def read(self, digest: str) -> bytes:
        with default_storage.open(self.name(digest)) as file:
            data: bytes = file.read()
        return data

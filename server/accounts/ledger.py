"""The list of erased students and expired days. It is kept as files, so that restoring a database cannot undo it.

Each entry is a file of its own, so two lists merge by copying and every server of a district reads the same one.
"""

from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

FOLDER = "erased.private"  # no course can have a dot in its name
_DAY = 86_400


def note_erased(student: UUID, token_hashes: list[str], stand_ins: list[UUID]) -> None:
    """Lists a student, their devices, and the other ids (`stand_ins`) under which their data could come back."""
    for token_hash in token_hashes:
        _note(f"tokens/{token_hash}", student.hex)
    for each in (*stand_ins, student):
        _note(f"students/{each.hex}")


def erased_students() -> set[UUID]:
    return {UUID(name) for name in _listed("students") if len(name) == 32}


def is_erased(student: UUID) -> bool:
    return default_storage.exists(f"{FOLDER}/students/{student.hex}")


def erased_holder(token_hash: str) -> str | None:
    """The public id of the erased student whose device had that token."""
    name = f"{FOLDER}/tokens/{token_hash}"
    if not default_storage.exists(name):
        return None
    with default_storage.open(name) as entry:
        return str(entry.read().decode())


def note_expired(before: float) -> None:
    """Notes that records older than `before` were deleted. Only the latest such day is kept."""
    days = {int(before // _DAY), *_expired_days()}
    _note(f"expired/{max(days)}")
    for day in days - {max(days)}:
        default_storage.delete(f"{FOLDER}/expired/{day}")


def expired_before(now: float) -> float:
    """The latest time up to which records were ever deleted. A day in the future is ignored as a clock error."""
    return max((day * _DAY for day in _expired_days() if day * _DAY < now), default=0.0)


def _expired_days() -> list[int]:
    return [int(name) for name in _listed("expired") if name.isdecimal()]


def _note(name: str, text: str = "") -> None:
    default_storage.save(f"{FOLDER}/{name}", ContentFile(text.encode()))


def _listed(kind: str) -> list[str]:
    try:
        return default_storage.listdir(f"{FOLDER}/{kind}")[1]
    except FileNotFoundError:
        return []

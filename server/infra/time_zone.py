"""The school's time zone, in which every page shows and reads times."""

import os
from pathlib import Path
from zoneinfo import ZoneInfo

from notions.errors import Refused


def school_zone() -> str:
    """Its name, from CINQ_TIME_ZONE or else from the machine."""
    if named := os.environ.get("CINQ_TIME_ZONE"):
        if not _is_a_zone(named):
            raise Refused(f"CINQ_TIME_ZONE is “{named}”, which is not a zone such as Europe/Paris.")
        return named
    linked = str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    return next(filter(_is_a_zone, (os.environ.get("TZ", ""), linked)), "UTC")


def _is_a_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True

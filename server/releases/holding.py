"""Which release of each course a phone holds, as it last said."""

import json
from collections.abc import Mapping

from server.accounts.models import Device


def note_held(device: int, known: str, releases: Mapping[str, str] | None) -> None:
    """`known` is what the device's row says. Nearly every sync repeats it, and then nothing is written."""
    if releases is not None and (held := json.dumps(releases, sort_keys=True)) != known:
        Device.objects.filter(pk=device).update(releases=held)

"""A device's coroutines as plain calls."""

from mobile_app.device import sync as syncing
from mobile_app.device.background import finish


def sync(*arguments, **options):
    return finish(syncing.sync(*arguments, **options))

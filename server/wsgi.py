"""The WSGI application."""

import gc
from importlib import import_module
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from server.pooling import with_pooled_connections
from server.startup import set_up_django


def _application() -> WSGIApplication:
    set_up_django()
    from server.traces.express import with_express_sync

    # A full collection would otherwise walk every loaded module, in the middle of someone's request.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    return with_pooled_connections(with_express_sync(WSGIHandler()))


application = _application()

"""The WSGI application."""

from wsgiref.types import WSGIApplication

from django.core.handlers.wsgi import WSGIHandler

from server.pooling import with_pooled_connections
from server.startup import set_up_django


def _application() -> WSGIApplication:
    set_up_django()
    from server.traces.express import with_express_sync

    return with_pooled_connections(with_express_sync(WSGIHandler()))


application = _application()

"""The WSGI application."""

from wsgiref.types import WSGIApplication

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from server.infra.pooling import with_pooled_connections
from server.infra.queueing import one_at_a_time
from server.run.startup import set_up_django


def _application() -> WSGIApplication:
    set_up_django()
    reverse("login")  # imports every view and compiles every address, before the first request
    return one_at_a_time(with_pooled_connections(WSGIHandler()))


application = _application()

"""The application that the server's processes run."""

import gc

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.urls import reverse

from server.infra.front import Front
from server.infra.pooling import with_pooled_connections
from server.run.startup import set_up_django


def _application() -> Front:
    set_up_django()
    reverse("login")  # imports every view and compiles every address, before the first request
    gc.collect()
    gc.freeze()  # or each full collection would hold every request while it walked those modules
    return Front(with_pooled_connections(WSGIHandler()), one_at_a_time=connection.vendor == "sqlite")


application = _application()

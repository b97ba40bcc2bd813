"""The WSGI application."""

from django.core.handlers.wsgi import WSGIHandler

from server.startup import set_up_django

set_up_django()
application = WSGIHandler()

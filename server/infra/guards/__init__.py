"""What stands round every request: HTTPS, an LMS's frame, and what its failure may write to the log."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

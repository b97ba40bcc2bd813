"""Finds the activities that a teacher has added and that nobody has opened yet, by their columns in the gradebook."""

from urllib.parse import parse_qsl

from pydantic import BaseModel, TypeAdapter, ValidationError

from server.classes.models import SchoolClass
from server.integrations.lms.claims import Id, LinkChoice, Url
from server.integrations.lms.contexts import chosen_by
from server.integrations.lms.models import Context, Link
from server.integrations.lms.services.connection import ask
from server.integrations.lms.services.paging import is_at_same_site, next_page

_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
_MEDIA_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
_MOST_PAGES = 50


class _Column(BaseModel, coerce_numbers_to_str=True):
    id: Url
    resourceLinkId: Id | None = None
    tag: str | None = None  # what the activity opens, as deep linking wrote it


_COLUMNS = TypeAdapter(list[_Column])


def find_links(context: Context, school_class: SchoolClass) -> None:
    """Raises `Trouble`. A launch knows better, so a link that is known stays as it is."""
    url = context.columns_url if _SCOPE in context.scopes else ""
    for _page in range(_MOST_PAGES):
        if not url or not is_at_same_site(url, context.columns_url):
            return
        reply = ask(context.platform, _SCOPE, url, _MEDIA_TYPE)
        try:
            columns = _COLUMNS.validate_json(reply.body) if reply.ok else []
        except ValidationError:
            return
        for column in columns:
            course, chapter, test = chosen_by(
                context.platform, school_class, LinkChoice(**dict(parse_qsl(column.tag or "")))
            )
            if course and column.resourceLinkId:
                opens = {"course": course, "chapter": chapter, "assignment": test, "line_item": column.id}
                Link.objects.get_or_create(context=context, key=column.resourceLinkId, defaults=opens)
        url = next_page(reply, url)

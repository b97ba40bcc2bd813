"""Reads everyone in an LMS course, by the Names and Role Provisioning Services: all of them, or an error."""

import time

from pydantic import BaseModel, Field, ValidationError

from server.integrations.lms.models import LONGEST_ID, Context
from server.integrations.lms.services.connection import Trouble, ask, refusal
from server.integrations.lms.services.paging import is_at_same_site, next_page
from server.integrations.outgoing import Reply

_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
_MOST_MEMBERS = 5000
_MOST_PAGES = 500
_MOST_SECONDS = 120.0
_GONE = "The LMS no longer has this course."


class Member(BaseModel, coerce_numbers_to_str=True):
    """An e-mail address is not even read."""

    user_id: str = Field(min_length=1, max_length=LONGEST_ID, pattern=r"^[^\x00]*$")
    roles: list[str]
    status: str | None = None
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None

    @property
    def is_active(self) -> bool:
        return (self.status or "Active").casefold() == "active"

    @property
    def full_name(self) -> str:
        return self.name or " ".join(filter(None, [self.given_name, self.family_name]))


class _Course(BaseModel, coerce_numbers_to_str=True):
    id: str


class _Page(BaseModel):
    context: _Course | None = None
    members: list[Member]


def members_of(context: Context) -> list[Member]:
    """Raises `Trouble`."""
    members, url, until = list[Member](), context.members_url, time.monotonic() + _MOST_SECONDS
    seen: set[str] = set()
    while url:
        if url in seen or len(seen) == _MOST_PAGES or time.monotonic() > until:
            raise Trouble("The LMS's list of people does not come to an end.")
        if not is_at_same_site(url, context.members_url):
            raise Trouble("The LMS's list of people goes on at another site, which Cinq does not follow.", refused=True)
        seen.add(url)
        reply = ask(context.platform, _SCOPE, url, _MEDIA_TYPE)
        members += _read(reply, context)
        if len(members) > _MOST_MEMBERS:
            raise Trouble(f"The course has more than {_MOST_MEMBERS:,} people: too many for a class.", refused=True)
        url = next_page(reply, url)
    return members


def _read(reply: Reply, context: Context) -> list[Member]:
    if not reply.ok:
        raise refusal(reply, {404: _GONE, 410: _GONE})
    try:
        page = _Page.model_validate_json(reply.body)
    except ValidationError:
        raise Trouble("The LMS sent something other than a whole list of people.") from None
    if page.context and page.context.id != context.key:
        raise Trouble("The LMS sent the people of another course.", refused=True)
    return page.members

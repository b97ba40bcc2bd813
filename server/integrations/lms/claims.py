"""What Cinq reads of a launch's token, and which of its addresses are safe. It never reads an e-mail address."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from server.integrations.lms.models import LONGEST_ID, LONGEST_URL

# A host goes into the content security policy, so it may hold no space, semicolon or wildcard.
_SECURE = re.compile(
    r"(?P<origin>(?:https://[a-z0-9.-]+|http://(?:localhost|127(?:\.[0-9]{1,3}){3}))(?::[0-9]{1,5})?)(?:[/?][!-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_LTI = "https://purl.imsglobal.org/spec/lti/claim/"
_NAMES = {
    "message_type": _LTI + "message_type",
    "deployment": _LTI + "deployment_id",
    "roles": _LTI + "roles",
    "context": _LTI + "context",
    "link": _LTI + "resource_link",
    "choice": _LTI + "custom",
    "presentation": _LTI + "launch_presentation",
    "deep_linking": "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings",
    "grades": "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint",
    "roster": "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice",
}


def secure_origin(url: str) -> str | None:
    """The URL's origin, or None unless it is HTTPS or on this machine."""
    found = _SECURE.fullmatch(url) if len(url) <= LONGEST_URL else None
    return found["origin"] if found else None


def _secure(url: str) -> str:
    if not secure_origin(url):
        raise ValueError("it must be an https:// address")
    return url


Id = Annotated[str, Field(min_length=1, max_length=LONGEST_ID, pattern=r"^[^\x00]+$")]
Url = Annotated[str, AfterValidator(_secure)]
Time = Annotated[float, Field(allow_inf_nan=False)]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, sent: Any) -> Any:
        """For "nothing", Canvas sends null and PHP an empty list. `data` must go back as it came."""
        if not isinstance(sent, dict):
            return sent
        return {name: value for name, value in sent.items() if name == "data" or value not in (None, "", [])}


class LmsObject(_Part):
    id: Id
    title: str = ""
    label: str = ""


class LinkChoice(_Part):
    """The custom parameters that deep linking gave a link. A teacher can edit them in the LMS."""

    course: str = ""
    chapter: str = ""
    test: str = ""


class DeepLinking(_Part):
    deep_link_return_url: Url
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None


class GradeService(_Part):
    scope: list[Id] = []
    lineitem: Url = ""
    lineitems: Url = ""


class RosterService(_Part):
    context_memberships_url: Url = ""


class Presentation(_Part):
    locale: str = ""


class Claims(_Part):
    model_config = ConfigDict(alias_generator=lambda name: _NAMES.get(name, name))

    iss: str
    aud: str | list[str]
    azp: str = ""
    exp: Time
    iat: Time
    nbf: Time = 0
    nonce: str
    sub: Id
    name: str = ""
    given_name: str = ""
    family_name: str = ""
    message_type: str
    deployment: Id
    roles: list[str] = []
    context: LmsObject | None = None
    link: LmsObject | None = None
    choice: LinkChoice = LinkChoice()
    presentation: Presentation = Presentation()
    deep_linking: DeepLinking | None = None
    grades: GradeService = GradeService()
    roster: RosterService = RosterService()

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()

    @property
    def is_deep_linking(self) -> bool:
        return self.message_type == "LtiDeepLinkingRequest"

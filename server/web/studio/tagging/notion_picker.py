"""The type-ahead in which a notion is chosen, or made."""

from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext

from notions.authoring.tag_suggestions import KINDS, TagKind
from notions.course.content import Notion
from notions.errors import Refused, Stale
from notions.formats.names import LONGEST_TITLE
from server.courses.models import Course
from server.courses.notions import NameTaken, create_notion
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, beginnings, catalogue_of

_OPTIONS = 8


@studio_page
def options(request: PageRequest, course: Course) -> HttpResponse:
    """The type-ahead's options. Given `chapter` and `kind`, it marks the tags that the chapter already has."""
    catalogue, asked = catalogue_of(course), request.GET
    typed = asked.get("name", "")[:LONGEST_TITLE].strip()
    chapter = catalogue.chapters.get(asked.get("chapter", ""))
    held = getattr(chapter, asked["kind"]) if chapter and asked.get("kind") in KINDS else ()
    found = catalogue.complete(typed, _OPTIONS, held)
    shown = {
        "found": [(notion, catalogue.teaching(notion.id), notion.id in held) for notion in found],
        "new": typed if "creates" in asked and not catalogue.called(typed) else "",
        "new_first": _is_new(catalogue, typed, found),
    }
    return show(request, course, "tagging/options", shown)


def kind_of(form: QueryDict) -> TagKind:
    for kind in KINDS:
        if form.get("kind") == kind:
            return kind
    raise Refused(gettext("Choose whether the notion is a prerequisite or expected."))


def chosen(catalogue: Catalogue, form: QueryDict) -> Notion:
    """The option that was picked, or the notion whose whole name was typed."""
    if id := form.get("notion"):
        if id not in catalogue.notions:
            raise Stale(gettext("That notion has just been merged or removed. Choose another."))
        return catalogue.notions[id]
    if not (typed := form.get("name", "").strip()):
        raise Refused(gettext("Type the name of a notion first."))
    if notion := catalogue.called(typed):
        return notion
    raise Refused(
        gettext("No notion is called “%(name)s”. Choose from the list that opens as you type.")
        % {"name": typed[:LONGEST_TITLE]}
    )


def chosen_or_made(course: Course, catalogue: Catalogue, form: QueryDict) -> Notion:
    if not form.get("create"):
        return chosen(catalogue, form)
    try:
        return create_notion(course, form.get("name", ""))
    except NameTaken as taken:
        return Notion(taken.holder, form.get("name", ""))


def as_first_option(catalogue: Catalogue, form: QueryDict, held: tuple[str, ...]) -> QueryDict:
    """Treats Enter as picking the first option, even if it was pressed before the list had loaded."""
    typed = form.get("name", "").strip()
    if form.get("notion") or form.get("create") or not typed:
        return form
    form = form.copy()
    found = catalogue.complete(typed, 1, held)
    form.update({"create": "yes"} if _is_new(catalogue, typed, found) else {"notion": found[0].id})
    return form


def _is_new(catalogue: Catalogue, typed: str, found: list[Notion]) -> bool:
    """Whether making a notion is likelier to be meant than the best of those `found`."""
    return not (found and (catalogue.called(typed) or beginnings(typed)(found[0])))

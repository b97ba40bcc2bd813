"""The page of a course's title, language, settings, cycles and font."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.utils.translation import gettext, gettext_lazy

from notions.course.content import GRADES, LONGEST_CREDITS, Settings
from notions.errors import Refused
from notions.formats.files import MB
from notions.formats.folder.reader import HIGHEST_TARGET, LARGEST_FONT, LOWEST_TARGET
from notions.formats.names import LONGEST_ID, Spellings
from server.courses.models import Course
from server.courses.set_up import SetUp, save_set_up, set_up_of, store_font
from server.infra.merging import Conflict
from server.web.shared.limits import takes_up_to
from server.web.shared.replies import done, status_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.writing.course_form import CourseForm
from server.web.studio.writing.text_input import form_faults, sentence

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_TARGETS = "practice_target", "test_target"
_ABILITY = {
    "eap": gettext_lazy("From this quiz and earlier ones (recommended)"),
    "ml": gettext_lazy("From this quiz alone (maximum likelihood)"),
}


def _per_cent(share: float) -> float:
    number = round(100.0 * share, 4)
    return int(number) if number.is_integer() else number


def _target(label: "StrOrPromise") -> forms.FloatField:
    return forms.FloatField(label=label, min_value=_per_cent(LOWEST_TARGET), max_value=_per_cent(HIGHEST_TARGET))


def _lines(label: "StrOrPromise") -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=LONGEST_CREDITS, widget=forms.Textarea({"rows": 2}))


class SettingsForm(CourseForm):
    practice_target = _target(gettext_lazy("In practice (%)"))
    test_target = _target(gettext_lazy("In a test (%)"))
    ability = forms.ChoiceField(label=gettext_lazy("A student’s level is judged"), choices=_ABILITY)
    look_ahead = forms.IntegerField(
        label=gettext_lazy("Grades ahead"), min_value=0, max_value=GRADES[-1], required=False
    )
    font = forms.FileField(label=gettext_lazy("Font"), required=False, widget=forms.FileInput({"accept": ".ttf,.otf"}))
    credits = _lines(gettext_lazy("Credits"))
    licence = _lines(gettext_lazy("Licence"))
    remove_font = forms.BooleanField(required=False)

    def __init__(self, now: SetUp, data: Any = None, files: Any = None) -> None:
        initial: dict[str, object] = {
            "title": now.title,
            "language": now.language,
            "licence": now.licence,
            "credits": now.credits,
        }
        initial |= vars(now.settings)
        initial |= {name: _per_cent(getattr(now.settings, name)) for name in _TARGETS}
        super().__init__(data, files, initial=initial)
        self._now = now
        for grade, cycles in now.cycles.items():
            several = gettext("Several: %(cycles)s") % {"cycles": ", ".join(cycles)} if len(cycles) > 1 else ""
            self.fields[f"cycle-{grade}"] = forms.CharField(
                label=gettext("Grade %(grade)s") % {"grade": grade},
                initial="" if several else cycles[0],
                required=False,
                max_length=LONGEST_ID,
                widget=forms.TextInput({"placeholder": several}),
            )

    @property
    def cycle_fields(self) -> list[forms.BoundField]:
        return [self[f"cycle-{grade}"] for grade in self._now.cycles]

    def set_up(self, course: Course) -> SetUp:
        if not self.is_valid():
            raise Refused(" ".join(form_faults(self)))
        typed, now = self.cleaned_data, self._now
        targets = {name: round(typed[name] / 100, 8) for name in _TARGETS if name in self.changed_data}
        settings: Settings = replace(now.settings, ability=typed["ability"], look_ahead=typed["look_ahead"], **targets)
        cycles = self._cycles()
        font = _stored(course, typed["font"]) if typed["font"] else {} if typed["remove_font"] else now.font
        licence, credits = ("\n".join(typed[name].splitlines()) for name in ("licence", "credits"))
        return SetUp(typed["title"], typed["language"], settings, cycles, font, licence, credits)

    def _cycles(self) -> dict[int, list[str]]:
        names, cycles = Spellings("cycle"), {}
        for grade, before in self._now.cycles.items():
            name = self.cleaned_data[f"cycle-{grade}"]
            cycles[grade] = [names.spell(name)] if name else before if len(before) > 1 else [""]
        without = [str(grade) for grade, found in cycles.items() if "" in found]
        if without and any(name for found in cycles.values() for name in found):
            raise Refused(
                gettext("Give every grade a cycle, or none. There is none yet for grade %(grades)s.")
                % {"grades": ", ".join(without)}
            )
        return cycles


@takes_up_to(LARGEST_FONT + MB)
@studio_page
def settings(request: PageRequest, course: Course) -> HttpResponse:
    now = set_up_of(course)
    shown: dict[str, Any] = {"now": now, "seen": now.fingerprint, "largest": LARGEST_FONT}
    if request.method != "POST":
        return show(request, course, "writing/settings", shown | {"form": SettingsForm(now)})
    form, seen = SettingsForm(now, request.POST, request.FILES), request.POST.get("seen", "")
    try:
        save_set_up(course, form.set_up(course), seen)
    except Refused as error:
        shown |= {"form": form, "error": sentence(str(error)), "font_was_sent": bool(request.FILES)}
        shown |= {"seen": error.seen if isinstance(error, Conflict) else seen}
        return show(request, course, "writing/settings", shown, status_of(error))
    return done(request, gettext("Saved in the draft. Students get it when you publish."), address(course, "settings"))


def _stored(course: Course, file: "UploadedFile[bytes]") -> dict[str, str]:
    if (file.size or 0) > LARGEST_FONT:
        raise Refused(gettext("The font is over the limit of %(largest)s MB.") % {"largest": LARGEST_FONT // MB})
    return store_font(course, file.name or "", file.read())

"""What an author may ask of a typed answer, and the mark that one gets."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from notions.errors import Refused
from notions.language import N_, _, ngettext

MOST_FIGURES = 15
FORMS = {
    "factorised": N_("That is equal, but not fully factorised. Try again."),
    "expanded": N_("That is equal. Now expand it, and collect like terms."),
    "lowest terms": N_("That is equal. Now write it in its lowest terms."),
    "standard form": N_("That is equal. Now write it in standard form, such as 3 × 10⁵."),
    "solved": N_("That is true, but not finished. Get the letter alone on one side."),
}
_SPELLINGS = {
    "factori[sz]ed|factored": "factorised",
    "expanded": "expanded",
    "lowest( terms)?|simplest( form)?": "lowest terms",
    "standard( form)?|scientific( notation)?": "standard form",
    "solved": "solved",
}
_FIGURES = r"(?:s\.? ?f\.?|sig(?:nificant)?(?: ?fig(?:ure)?s?)?|figures?)"


@dataclass(frozen=True)
class Marking:
    form: str = ""  # one of `FORMS`, or such as "3 significant figures"
    unit: str = ""  # of a numeric key and its tolerance
    unit_required: bool = False
    case: bool | None = None  # whether capitals count; None: where the key shows that they do

    @property
    def figures(self) -> int:
        return int(found[1]) if (found := re.fullmatch(r"([0-9]{1,2}) significant figures", self.form)) else 0


class Mark(NamedTuple):
    """An answer marked `again` is asked for once more, and is wrong if it is given as it is."""

    verdict: Literal["right", "wrong", "again"]
    why: str = ""  # for the student


RIGHT, WRONG = Mark("right"), Mark("wrong")


def form_named(text: str) -> str:
    """The name that a form is kept under, from any usual spelling of it."""
    name = " ".join(re.sub("[-_:=]", " ", text.lower()).split())
    count = re.fullmatch(rf"([0-9]{{1,2}}) ?{_FIGURES}|{_FIGURES} ?([0-9]{{1,2}})", name)
    if count and 0 < (figures := int(count[1] or count[2])) <= MOST_FIGURES:
        return f"{figures} significant figures"
    form = next((form for spellings, form in _SPELLINGS.items() if re.fullmatch(spellings, name)), "")
    if name and not form:
        known = ", ".join(f"“{each}”" for each in FORMS)
        raise Refused(f"the form is “{text[:40]}”. Use {known}, or from 1 to {MOST_FIGURES} “significant figures”.")
    return form


def not_in_form(marking: Marking) -> Mark:
    if count := marking.figures:
        words = ngettext("Give it to {count} significant figure.", "Give it to {count} significant figures.", count)
        return Mark("again", words.format(count=count))
    return Mark("again", _(FORMS[marking.form]))


def copied() -> Mark:
    return Mark("again", _("That is what the question gave you. Work it out, and try again."))

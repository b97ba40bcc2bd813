"""Whether this phone can show all of a question. One that it cannot must not be asked, or marked."""

from dataclasses import dataclass
from typing import Literal

from mobile_app.kivy_app.widgets.fonts import undrawable, use_course_font
from mobile_app.kivy_app.widgets.pictures import formula_texture, photo_texture
from notions.course.question import Question
from notions.course.release import Release
from notions.course.richtext import lettering
from notions.errors import Refused

Cause = Literal["absent", "image", "formula", "character"]

_FOR_THE_AUTHOR: dict[Cause, str] = {
    "absent": "The image {} is not on the phone.",
    "image": "The phone cannot open the image {}.",
    "formula": "The phone cannot draw the formula {}.",
    "character": "The phone has no font for {}.",
}


@dataclass(frozen=True)
class Obstacle:
    """An "absent" image is no fault of the author's: it has not been downloaded, or was damaged on the phone."""

    cause: Cause
    subject: str

    def __str__(self) -> str:
        return _FOR_THE_AUTHOR[self.cause].format(self.subject)


def obstacle_to_showing(release: Release, question: Question) -> Obstacle | None:
    """What it decodes stays cached, so showing the question next does not decode it again."""
    use_course_font(release)
    text = release.text(question.chapter)
    spans = text.spans(question)
    for span in spans:
        if span.image and (obstacle := _image_obstacle(release, span.image)):
            return obstacle
        if span.formula and not ((picture := text.typeset.pictures.get(span.formula)) and formula_texture(picture.png)):
            return Obstacle("formula", span.text)
    if characters := undrawable(lettering(spans)):
        return Obstacle("character", ", ".join(f"{char} (U+{ord(char):04X})" for char in characters[:5]))
    return None


def _image_obstacle(release: Release, name: str) -> Obstacle | None:
    try:
        return None if photo_texture(release.media(name)) else Obstacle("image", name)
    except (Refused, KeyError, OSError):
        return Obstacle("absent", name)

"""Whether this phone can draw and play all of a question. One that it cannot must not be asked, or marked."""

from mobile_app.kivy_app.playback import can_play
from mobile_app.kivy_app.widgets.fonts import undrawable, use_course_font
from mobile_app.kivy_app.widgets.pictures import formula_texture, photo_texture
from mobile_app.screens.studying.study import Obstacle
from notions.course.question import Question
from notions.course.release import Release
from notions.course.richtext import lettering


def obstacle_to_drawing(release: Release, question: Question) -> Obstacle | None:
    """What it decodes stays cached, so showing the question next does not decode it again."""
    use_course_font(release)
    text = release.text(question.chapter)
    spans = text.spans(question)
    for span in spans:
        if span.image and not photo_texture(release.media(span.image)):
            return Obstacle(f"The phone cannot open the image {span.image}.")
        if span.sound and not can_play(release.media(span.sound)):
            return Obstacle(f"The phone cannot play the recording {span.sound}.")
        if span.formula and not ((picture := text.typeset.pictures.get(span.formula)) and formula_texture(picture.png)):
            return Obstacle(f"The phone cannot draw the formula {span.text}.")
    if characters := undrawable(lettering(spans)):
        named = ", ".join(f"{char} (U+{ord(char):04X})" for char in characters[:5])
        return Obstacle(f"The phone has no font for {named}.")
    return None

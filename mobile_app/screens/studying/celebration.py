"""The moment when a chapter becomes mastered."""

from dataclasses import replace

from mobile_app.screens.blocks import Banner
from notions.advice.suggestions import Advice
from notions.language import _, ngettext
from notions.learner.records import SittingEnd


def celebrated(score: Banner, end: SittingEnd, advice: Advice | None) -> tuple[Banner, ...]:
    """What a result opens with. Only the latest has `advice`, and a regrade since may have taken the mastery away."""
    if not advice:
        return (score,)
    chapters = filter(None, map(advice.standings.graph.chapters.get, end.mastered))
    if not (won := [chapter for chapter in chapters if advice.standings[chapter].mastery.is_mastered]):
        return (score,)
    title = ngettext("Chapter mastered!", "Chapters mastered!", len(won))
    if [chapter.id for chapter in won] == [end.chapter]:
        return (replace(score, title=title, words=_("Your work has paid off. Well done!"), is_festive=True),)
    return Banner(title, "\n".join(chapter.title for chapter in won), is_festive=True), score

"""The adviser's reasons, in a student's words."""

from collections.abc import Mapping

from irt.strategy import Strategy
from notions.advice.level_check import Start, start_of
from notions.advice.suggestions import Advice, Suggestion, Why, went_well
from notions.course.content import Chapter
from notions.language import N_, _
from notions.learner.state import Learner

CHAPTER_GONE = N_("This chapter is no longer part of the course.")
_REASONS = {
    Why.PREREQUISITE: N_("Teaches “{notion}”, which “{chapter}” builds on."),
    Why.FOUNDATION: N_("Teaches “{notion}”. You need it for “{chapter}”, which comes next."),
    Why.READ_AGAIN: N_("Read the lesson, then have another go."),
    Why.RETRY: N_("Have another go at this chapter."),
    Why.KEEP_GOING: N_("Stay with this chapter until you have mastered it."),
    Why.HARDER: N_("Harder questions are the way to master this chapter."),
    Why.EASIER: N_("Three goes in a row is hard work. Try some easier questions for a change."),
    Why.ALMOST: N_("You are close. Some practice on “{notion}” should get you there."),
    Why.CHANGE: N_("Take a break from “{chapter}”. You will come back to it."),
    Why.DOUBT: N_("“{chapter}” builds on “{notion}”. Check that first, in case it is what holds you up."),
    Why.BACK_TO_IT: N_("This was hard before. It should be easier now that you know “{notion}”."),
    Why.WEAK_NOTION: N_("The place to work on “{notion}”."),
    Why.PINNED: N_("The authors of this course suggest it next."),
    Why.UNFINISHED: N_("You have begun this one, and not mastered it yet."),
    Why.NEXT: N_("You are ready for it."),
    Why.EARLIER: N_("It is from an earlier grade. A quiz will show whether you know it."),
    Why.NEEDED: N_("You need this for “{chapter}”."),
    Why.GOAL: N_("This is what you are aiming for. Master it, and it is done."),
    Why.FADING: N_("You learned “{notion}” a while ago. A quick review brings it back."),
    Why.KEEP_FRESH: N_("You have mastered it. Harder questions keep it fresh."),
    Why.LATER: N_("This is for later. First learn “{notion}”."),
}
_TAKES_FURTHER, _BUILDS_ON = N_("Takes “{notion}” further."), N_("Builds on “{notion}”, which you have just practised.")
_WAS_HARD = N_("That one was hard. Look at the answers that you missed: they show the way.")


def reason(suggestion: Suggestion, source: Chapter | None, notion_titles: Mapping[str, str]) -> str:
    """`source` is the chapter of the quiz that the advice follows."""
    chapter, notions, other = suggestion.chapter, suggestion.notions, suggestion.because_of
    if suggestion.why is Why.ESSENTIAL:
        if not other or other is chapter:
            return _("The key points of this chapter, on one card.")
        return _("The summary card closest to “{chapter}”.").format(chapter=other.title)
    if suggestion.why is not Why.SHARED_NOTIONS:
        said = _(_REASONS[Why.NEXT if suggestion.why is Why.NEEDED and not other else suggestion.why])
    elif practised := tuple(notion for notion in notions if source and notion in source.expected):
        further = tuple(notion for notion in practised if notion in chapter.expected)
        said, notions = _(_TAKES_FURTHER if further else _BUILDS_ON), further or practised
    elif taught := tuple(notion for notion in notions if notion in chapter.expected):
        said, notions = _("Teaches “{notion}”, which you needed for that quiz."), taught
    else:
        said = _("Uses “{notion}” in another setting.")
    notion = notion_titles.get(notions[0], notions[0]) if notions else ""
    return said.format(notion=notion, chapter=other.title if other else "")


def verdict_on_quiz(chapter: Chapter, strategy: Strategy, right: int, asked: int, advice: Advice) -> tuple[str, str]:
    """A headline and a sentence. They are kind, and agree with the score, the map and where the main action leads."""
    is_mastered, main = advice.standings[chapter].mastery.is_mastered, advice.main
    if is_mastered and went_well(right, asked):
        return _("Chapter mastered"), _("You know this well.")
    if is_mastered:
        return _("Still mastered"), _("That was not your best quiz, but your earlier answers show that you know this.")
    if strategy is Strategy.REVISION and 2 * right > asked:
        return _("Worth another look"), _("More right than wrong, but some of the basics are not secure yet.")
    if strategy is Strategy.REVISION:
        return _("Time to revise"), _("That one was tough. It does not mean that you cannot do it.")
    if 2 * right <= asked:
        return _("Keep going"), _(_WAS_HARD)
    if went_well(right, asked):
        return _("Well done"), _("That was a good quiz. You are on your way to mastering this chapter.")
    if not main or main.chapter != chapter:
        said = _("More right than wrong. You can come back to master this chapter.")
    elif main.why is Why.HARDER:
        said = _("More right than wrong, and you are ready for harder questions.")
    else:
        said = _("More right than wrong. A little more practice will make it stick.")
    return _("On the right track"), said


def verdict_on_test(right: int, answered: int, asked: int) -> str:
    """An adaptive test aims at one right answer in two, which a student would otherwise take for a poor mark."""
    if right == asked:
        return _("Every one, even as they got harder!")
    if right == answered:
        return _("Every answer that you gave was right.")
    if 3 * right < answered:
        return _(_WAS_HARD)
    return _("The questions adapt to you, so everyone misses some.")


def verdict_on_level(learner: Learner, right: int, asked: int, advice: Advice) -> tuple[str, str]:
    """After a level check. It agrees with where the main action leads."""
    start = start_of(learner, right, asked)
    goes_back = advice.main is not None and advice.main.chapter.grade < advice.standings.grade
    if start is Start.BEHIND:
        if goes_back:
            return _("Foundations first"), _(
                "Much of this was new or hard for you, so you will start with what it builds on."
            )
        return _("One step at a time"), _("Much of this was new or hard for you. The lessons are there to teach it.")
    if goes_back:
        return _("A gap to fill first"), _("You know some of this already. An earlier chapter will help with the rest.")
    if start is Start.STRONG:
        return _("A strong start"), _("You already know a lot of your grade's work. Quizzes will show how much.")
    return _("Ready for your grade"), _("You know some of this already, and the rest is within reach.")

"""Prerequisites for a book that names none: the earlier notions whose words a chapter's problems and hints use."""

from collections.abc import Mapping, Sequence

from notions.authoring.text_similarity import TextIndex

_MOST = 3
_NEAR_THE_BEST = 0.7


def guessed_prerequisites(taught: Sequence[Sequence[str]], texts: Mapping[str, str]) -> list[tuple[str, ...]]:
    """`taught` has the notions of each chapter, in the book's order, and `texts` the words of each notion.

    Each comes from another earlier chapter, so that they make no loop and one chapter does not fill the list.
    """
    index, guesses = TextIndex(texts), []
    for place, own in enumerate(taught):
        likeness = [index.likeness(notion) for notion in own if notion in texts]
        scores = {notion: sum(each.get(notion, 0.0) for each in likeness) for notion in texts if notion not in own}
        earlier = ([notion for notion in chapter if scores.get(notion)] for chapter in taught[:place])
        best = {max(notions, key=scores.__getitem__) for notions in earlier if notions}
        ranked = sorted(best, key=lambda notion: (-scores[notion], notion))[:_MOST]
        guesses.append(tuple(notion for notion in ranked if scores[notion] >= _NEAR_THE_BEST * scores[ranked[0]]))
    return guesses

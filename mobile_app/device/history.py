"""The screens that Back leads through. Each kind of screen is in it once, so it never grows long."""

from dataclasses import dataclass

from mobile_app.screens import places
from mobile_app.screens.places import Place

_ON_THE_WAY_TO_A_QUIZ = places.ToChapter | places.ToPractice | places.ToPictures | places.ToResult | places.ToLesson
_FORMS = places.ToJoinClass | places.ToPassword


@dataclass(eq=False)
class Stop:
    """A screen in the history. A client keeps its scrolling, and what is typed in it, for as long as it is there."""

    place: Place
    problem: str = ""  # why its last command was refused
    is_busy: bool = False  # while its form is with the school


class History:
    def __init__(self) -> None:
        self._stops = [Stop(places.ToProfiles())]

    @property
    def top(self) -> Stop:
        return self._stops[-1]

    @property
    def can_go_back(self) -> bool:
        return len(self._stops) > 1

    def start_at(self, place: Place) -> None:
        """Forgets the rest, so that Back cannot lead into another student's screens."""
        self._stops = [Stop(place)]

    def back(self) -> None:
        if self.can_go_back:
            self._stops.pop()

    def go(self, place: Place) -> None:
        same = [number for number, stop in enumerate(self._stops) if _kind(stop.place) == _kind(place)]
        if same:
            del self._stops[same[0] + 1 :]
            self.top.place, self.top.problem = place, ""
        elif isinstance(place, places.ToHome):
            self.start_at(place)
        else:
            if isinstance(place, places.ToSitting) and isinstance(self.top.place, places.ToTask):
                self._stops.pop()  # the way into a test, which would only lead to its result
            while self._stops and _is_left_behind(self.top.place, place):
                self._stops.pop()
            self._stops.append(Stop(place))

    def redirect(self, place: Place) -> None:
        """The top screen gives way to another."""
        if _kind(place) != _kind(self.top.place):
            self._stops.pop()
        self.go(place)


def _kind(place: Place) -> tuple[type, str]:
    return type(place), getattr(place, "way", "")


def _is_left_behind(earlier: Place, place: Place) -> bool:
    if isinstance(place, places.ToSitting):
        return isinstance(earlier, _ON_THE_WAY_TO_A_QUIZ | places.ToHandIn)
    if isinstance(place, places.ToResult):
        return isinstance(earlier, places.InSitting)
    return isinstance(place, places.ToNews) and isinstance(earlier, _FORMS)

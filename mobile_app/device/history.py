"""The screens that Back leads through. Each kind of screen is in it once, so it never grows long."""

from dataclasses import dataclass
from types import UnionType

from mobile_app.screens import places
from mobile_app.screens.places import Place

_ASKS_FIRST = places.ToPictures | places.ToHandIn
_STARTS_A_QUIZ = places.ToChapter | places.ToPractice | places.ToResult | places.ToTask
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
            for passed in _left_behind_by(place):
                if self._stops and isinstance(self.top.place, passed):
                    self._stops.pop()
            self._stops.append(Stop(place))

    def redirect(self, place: Place) -> None:
        """The top screen gives way to another."""
        if _kind(place) != _kind(self.top.place):
            self._stops.pop()
        self.go(place)


def _kind(place: Place) -> tuple[type, str]:
    return type(place), getattr(place, "way", "")


def _left_behind_by(place: Place) -> list[type | UnionType]:
    """The screens that it takes the place of, from the top down."""
    match place:
        case places.ToSitting():
            return [_ASKS_FIRST, _STARTS_A_QUIZ]
        case places.ToResult():
            return [places.ToHandIn | places.ToReport, places.ToSitting]
    return [_FORMS] if isinstance(place, places.ToNews) else []

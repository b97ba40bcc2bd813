"""What every screen needs while a student is signed in."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mobile_app.background import Syncer
from mobile_app.navigation import Navigator
from mobile_app.profile import Profile
from mobile_app.study import Study


@dataclass(frozen=True)
class Visit:
    profile: Profile
    syncer: Syncer
    navigator: Navigator
    sign_out: Callable[[], None]
    _studies: dict[str, Study] = field(default_factory=dict)

    def study(self, course: str) -> Study:
        return self._studies.setdefault(course, Study(self.profile, course))

    def sync_state(self) -> str:
        unsent, problem = self.profile.store.unsent_answers(), self.syncer.problem
        cause = "Sign in again to reach your school." if self.syncer.needs_sign_in else str(problem or "")
        if not unsent:
            return f"{cause} Downloaded courses still work." if problem else "Your school has all your answers."
        answers = "1 answer is" if unsent == 1 else f"{unsent} answers are"
        return f"{cause} {answers} safe on this device, waiting to be sent.".strip()

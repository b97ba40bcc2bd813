"""What the home screen shows. It is kept, so that the first frame can be drawn before the engine has loaded."""

from dataclasses import asdict

from mobile_app.device.store import Store
from mobile_app.screens.glance import Glance


def kept_glance(store: Store, course: str) -> Glance | None:
    kept = store.get(f"glance {course}")
    return Glance(**kept) if kept and kept.keys() == Glance.__dataclass_fields__.keys() else None


def keep_glance(store: Store, course: str, glance: Glance) -> None:
    store.set(f"glance {course}", asdict(glance))

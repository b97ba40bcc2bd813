"""What the school's staff do, each through `School.do`. The phones' side imports this without Django."""

import random
from dataclasses import asdict, replace

from PIL import Image

from tests import builders

COURSE, PASSWORD = "sums", "simulated-pupil"
_SIDE = 200  # of a picture of noise: 120 kB, so that a cut falls within it


def found(folder, usernames):
    from server.accounts.models import Role
    from server.accounts.people import add_user
    from server.classes.enrolment import add_class, enrol

    (builders.write_folder(folder) / "media").mkdir()
    (folder / "lessons" / "times" / "1.md").write_text("# Times\n\n![Noise](noise.png)")
    release = edit(folder, 0)
    enrol(add_class("7A", 7, [_course()]), *(add_user(name, Role.STUDENT, PASSWORD) for name in usernames))
    return release


def edit(folder, seed):
    """A new picture, and a new version of one chapter's questions."""
    from server.releases.publishing import publish
    from server.run.demo.school import import_course

    rng = random.Random(seed)
    Image.frombytes("RGB", (_SIDE, _SIDE), rng.randbytes(3 * _SIDE**2)).save(folder / "media" / "noise.png")
    path = builders.write_folder(folder) / "questions" / f"{rng.choice(builders.CHAPTERS).id}.toml"
    path.write_text(path.read_text().replace("Question", f"Puzzle {seed}:"))
    (folder / "lessons" / "times" / "1.md").write_text("# Times\n\n![Noise](noise.png)")
    import_course(folder, COURSE)
    return publish(_course(), content=True).digest


def push(_folder, seed):
    """Random difficulties, published as a refit's would be."""
    from notions.course.release import pack
    from server.courses.parts import Parts
    from server.releases.models import live_release
    from server.releases.publishing import publish

    course, rng = _course(), random.Random(seed)
    live = live_release(course)
    old = live.open().tuning.parameters
    new = replace(old, b=tuple(round(rng.gauss(0, 1), 3) for _ in old.b), answered=(30,) * len(old.b))
    course.fits.create(replaces=live.fit, parameters=Parts(COURSE).save(pack(new)).digest, networks={}, report={})
    return publish(course, models=True).digest


def roll_back(_folder, _seed):
    """None if no pushed models are live."""
    from server.releases.models import live_release
    from server.releases.publishing import rollback

    return rollback(_course()).digest if live_release(_course()).fit else None


def jobs():
    from server.infra.jobs.listing import recent_jobs

    return [asdict(job) for job in recent_jobs(100_000)]


def _course():
    from server.courses.drafts import find_course

    return find_course(COURSE)

"""What each released version left on servers and phones. `make.py` adds today's.

`N.zip` has a school and a phone, `N-backup.zip` that school's backup, and `N.json` what they should show.
"""

import json
from pathlib import Path
from zipfile import ZipFile

from tests.live_school import School

FOLDER = Path(__file__).parent
FORMATS = sorted(int(path.stem) for path in FOLDER.glob("*.json"))
PASSWORD = "simulated-pupil"


def unpack(number, folder):
    with ZipFile(FOLDER / f"{number}.zip") as archive:
        archive.extractall(folder)
    return json.loads((FOLDER / f"{number}.json").read_text())


def school_in(folder, **environment):
    school = School(folder, {"pupil": PASSWORD})
    school.environment |= {"CINQ_RETENTION_DAYS": "36500", **environment}  # or the fixtures would one day expire
    return school

import random

from PIL import Image


def illustrate(school, side=320, **pictures):
    """Publishes so many pictures of noise, of 3 × side² bytes each, in each chapter's lesson."""
    (school.course_folder / "media").mkdir(exist_ok=True)
    for chapter, count in pictures.items():
        names = [f"{chapter}-{n}.png" for n in range(count)]
        for name in names:
            noise = Image.frombytes("RGB", (side, side), random.Random(name).randbytes(3 * side * side))
            noise.save(school.course_folder / "media" / name)
        lesson = "# Pictures\n\n" + "\n\n".join(f"![Noise]({name})" for name in names)
        (school.course_folder / "lessons" / chapter / "1.md").write_text(lesson)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")

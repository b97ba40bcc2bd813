"""Fits both networks to simulated answers and publishes them for `sums`, in the school at CINQ_HOME."""

from irt.fitting.stack import fit_stack
from server.startup import set_up_django
from tests.irt.cohort import cohort

if __name__ == "__main__":
    set_up_django()
    from notions.release import pack
    from server.courses.drafts import find_course
    from server.courses.parts import Parts
    from server.releases.models import live_release
    from server.releases.publishing import publish

    course, save = find_course("sums"), Parts("sums").save
    outline = live_release(course).open().outline
    models = fit_stack(outline.bank, cohort(60), outline.parameters(), None, 0, lambda _: None)
    networks = {name: save(onnx).digest for name, onnx in models.networks.items()}
    course.fits.create(parameters=save(pack(models.parameters)).digest, networks=networks, report={})
    publish(course, models=True)

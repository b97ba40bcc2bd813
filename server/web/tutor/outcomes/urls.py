from django.urls import path

from server.web.tutor.outcomes.diagnosis import diagnosis
from server.web.tutor.outcomes.gain import gain
from server.web.tutor.outcomes.progress import progress

urlpatterns = [
    path("progress/", progress, name="progress"),
    path("gain/", gain, name="gain"),
    path("diagnosis/", diagnosis, name="diagnosis"),
]

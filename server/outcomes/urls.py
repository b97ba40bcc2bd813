from django.urls import path

from server.outcomes.diagnosis_page import diagnosis
from server.outcomes.gain_page import gain
from server.outcomes.progress_page import progress

urlpatterns = [
    path("progress/", progress, name="progress"),
    path("gain/", gain, name="gain"),
    path("diagnosis/", diagnosis, name="diagnosis"),
]

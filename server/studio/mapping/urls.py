from django.urls import path

from server.studio.mapping.graph import graph
from server.studio.mapping.suggestions import suggestions

urlpatterns = [
    path("graph/", graph, name="graph"),
    path("suggestions/", suggestions, name="suggestions"),
]

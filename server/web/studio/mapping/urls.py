from django.urls import path

from server.web.studio.mapping.graph import graph
from server.web.studio.mapping.suggestions import suggestions

urlpatterns = [
    path("graph/", graph, name="graph"),
    path("suggestions/", suggestions, name="suggestions"),
]

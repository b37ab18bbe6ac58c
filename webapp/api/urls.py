from django.urls import path
from rest_framework.routers import SimpleRouter

from webapp.api import batches, petitions

router = SimpleRouter()
router.register("petitions", petitions.Petitions, basename="petition")
router.register("batches", batches.Batches, basename="batch")

app_name = "api"
urlpatterns = [
    path("queue/next/", petitions.claim_next, name="next"),
    path("classify/", petitions.classify, name="classify"),
    path("export/", batches.export_decisions, name="export"),
    *router.urls,
]

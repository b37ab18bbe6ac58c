from django.urls import include, path

from webapp import views

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("appearance/", views.appearance, name="appearance"),
    path("api/v1/", include("webapp.api.urls")),
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.petitions.urls")),
    path("", include("webapp.review.urls")),
    path("batches/", include("webapp.batches.urls")),
    path("subjects/", include("webapp.subjects.urls")),
    path("models/", include("webapp.training.urls")),
    path("evaluation/", include("webapp.evaluation.urls")),
    path("", include("webapp.oversight.urls")),
    path("", include("webapp.operations.urls")),
    path("", include("webapp.upkeep.urls")),
    path("audit/", include("webapp.audit.urls")),
    path("integrations/", include("webapp.api.pages")),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error

from django.urls import path

from webapp.evaluation import views

app_name = "evaluation"
urlpatterns = [
    path("", views.listing, name="list"),
    path("start/", views.start, name="start"),
    path("card/", views.model_card, name="guide-card"),
    path("card/<int:key>/", views.model_card, name="card"),
    path("<int:key>/", views.detail, name="detail"),
    path("<int:key>/cancel/", views.cancel, name="cancel"),
    path("<int:key>/scores/", views.scores, name="scores"),
    path("<int:key>/subjects/", views.subjects, name="subjects"),
    path("<int:key>/subjects/<str:code>/", views.subject, name="subject"),
    path("<int:key>/confusion/", views.confusions, name="confusion"),
    path("<int:key>/confusion/cell/", views.cell, name="cell"),
    path("<int:key>/report.<slug:extension>", views.report, name="report"),
]

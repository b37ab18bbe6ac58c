from django.urls import path

from webapp.training import views

app_name = "training"
urlpatterns = [
    path("", views.models, name="models"),
    path("train/", views.train, name="train"),
    path("use/", views.use, name="use"),
]

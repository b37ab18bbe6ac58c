from django.urls import path

from webapp.petitions import views

app_name = "petitions"
urlpatterns = [
    path("", views.petition_list, name="list"),
    path("upload/", views.upload, name="upload"),
    path("samples/", views.samples, name="samples"),
    path("petitions/<int:pk>/original/", views.original, name="original"),
    path("petitions/<int:pk>/number/", views.renumber, name="renumber"),
    path("petitions/<int:pk>/seal/", views.seal, name="seal"),
    path("petitions/<int:pk>/retry/", views.retry, name="retry"),
    path("petitions/<int:pk>/delete/", views.delete, name="delete"),
]

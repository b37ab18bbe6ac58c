from django.urls import path

from webapp.batches import views

app_name = "batches"
urlpatterns = [
    path("", views.batch_list, name="list"),
    path("new/", views.create, name="create"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/files/", views.add_files, name="add-files"),
    path("<int:pk>/columns/", views.columns, name="columns"),
    path("<int:pk>/act/", views.act, name="act"),
    path("<int:pk>/rejected/", views.rejected, name="rejected"),
]

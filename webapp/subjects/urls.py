from django.urls import path

from webapp.subjects import views

app_name = "subjects"
urlpatterns = [
    path("", views.browse, name="browse"),
    path("import/", views.import_table, name="import"),
    path("versions/<int:pk>/", views.version, name="version"),
    path("<slug:code>/", views.browse, name="subject"),
    path("<slug:code>/switch/", views.switch, name="switch"),
    path("<slug:code>/local/", views.add_local, name="add-local"),
    path("<slug:code>/successor/", views.successor, name="successor"),
]

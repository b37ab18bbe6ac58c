from django.urls import path

from webapp.upkeep import views

app_name = "upkeep"
urlpatterns = [path("retention/", views.retention, name="retention")]

from django.urls import path

from webapp.oversight import views

app_name = "oversight"
urlpatterns = [
    path("dashboard/", views.dashboard, name="dashboard"),
    path("suspects/", views.suspects, name="suspects"),
    path("suspects/search/", views.search, name="search"),
    path("suspects/search/state/", views.search_state, name="search-state"),
]

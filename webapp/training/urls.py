from django.urls import path

from webapp.training import views

app_name = "training"
urlpatterns = [
    path("", views.models, name="models"),
    path("train/", views.train, name="train"),
    path("train/encoder/", views.train_encoder, name="train-encoder"),
    path("policy/", views.policy, name="policy"),
    path("exclude/", views.exclude, name="exclude"),
    path("runs/<int:key>/", views.run, name="run"),
    path("runs/<int:key>/cancel/", views.cancel, name="cancel"),
    path("use/", views.use, name="use"),
    path("import/", views.import_model, name="import"),
    path("<int:key>/", views.model, name="model"),
    path("<int:key>/retire/", views.retire, name="retire"),
    path("<int:key>/discard/", views.discard, name="discard"),
    path("<int:key>/export/", views.export, name="export"),
]

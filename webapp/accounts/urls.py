from django.urls import path

from webapp.accounts import admin_views, sign_in_views, views

app_name = "accounts"
urlpatterns = [
    path("sign-in/", sign_in_views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", sign_in_views.sign_out, name="sign-out"),
    path("sso/", sign_in_views.start, name="sso"),
    path("sso/return/", sign_in_views.finish, name="sso-return"),
    path("first-run/<slug:code>/", views.first_run, name="first-run"),
    path("password/<slug:uidb64>/<slug:token>/", views.SetPassword.as_view(), name="set-password"),
    path("account/", views.account, name="account"),
    path("people/", admin_views.people, name="people"),
    path("people/new/", admin_views.person, name="new-person"),
    path("people/<int:pk>/", admin_views.person, name="person"),
    path("settings/", admin_views.court, name="court"),
    path("units/new/", admin_views.unit, name="new-unit"),
    path("units/<int:pk>/", admin_views.unit, name="unit"),
]

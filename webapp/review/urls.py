from django.urls import path

from webapp.review import actions, team_views, views

app_name = "review"
urlpatterns = [
    path("review/", views.bench, name="bench"),
    path("review/next/", views.next_case, name="next"),
    path("review/hold/", actions.hold, name="hold"),
    path("review/unskip/", actions.unskip, name="unskip"),
    path("review/groups/", team_views.groups, name="groups"),
    path("review/second/", team_views.second_reviews, name="second"),
    path("try/", views.try_text, name="try"),
    path("export/", team_views.export_decisions, name="export"),
    path("petitions/<int:pk>/", views.bench, name="petition"),
    path("petitions/<int:pk>/case/", views.case, name="case"),
    path("petitions/<int:pk>/picker/", views.picker, name="picker"),
    path("petitions/<int:pk>/history/", views.history, name="history"),
    path("petitions/<int:pk>/decide/", actions.decide, name="decide"),
    path("petitions/<int:pk>/close/", actions.close, name="close"),
    path("petitions/<int:pk>/escalate/", actions.escalate, name="escalate"),
    path("petitions/<int:pk>/skip/", actions.skip, name="skip"),
    path("petitions/<int:pk>/reopen/", actions.reopen, name="reopen"),
    path("petitions/<int:pk>/comment/", actions.comment, name="comment"),
]

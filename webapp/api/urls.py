from django.urls import path

from webapp.api import reference
from webapp.api.calls import (
    account,
    audit,
    batches,
    classifying,
    court,
    decisions,
    evaluations,
    models,
    oversight,
    people,
    petitions,
    queue,
    review,
    subjects,
    table,
    training,
)
from webapp.api.routing import patterns_of

SECTIONS = [
    petitions, queue, decisions, review, classifying, subjects, table, batches, models, training,
    evaluations, oversight, account, people, court, audit,
]  # fmt: skip

app_name = "api"
urlpatterns = [
    *patterns_of(*SECTIONS),
    path("schema/", reference.schema, name="schema"),
    path("docs/", reference.docs, name="docs"),
]

"""Gives the decisions made so far their tallies, so that the dashboard covers them."""

from django.db import migrations, models

PETITIONS_AT_ONCE = 2000


def count_earlier_decisions(apps, editor):
    from webapp.review.tally import tally_of
    from webapp.subjects.table import current_table

    decisions = apps.get_model("review", "Decision").objects
    keys = sorted(set(decisions.exclude(user=None).values_list("petition", flat=True)))
    for start in range(0, len(keys), PETITIONS_AT_ONCE):
        some, table, standing, tallies = keys[start : start + PETITIONS_AT_ONCE], current_table(), {}, []
        rows = decisions.filter(petition__gte=some[0], petition__lte=some[-1]).order_by("pk")
        for decision in rows.select_related("petition", "prediction").defer("prediction__ranking"):
            decision.tally = tally_of(decision, decision.petition, standing.get(decision.petition_id), table)
            standing[decision.petition_id] = None if decision.kind == "reopened" else decision
            if decision.tally is not None:
                tallies.append((decision.tally, decision.pk))
        with editor.connection.cursor() as cursor:
            cursor.executemany("update review_decision set tally = %s where id = %s", tallies)


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial"), ("petitions", "0003_search")]
    operations = [
        migrations.AddField("decision", "tally", models.BigIntegerField(null=True)),
        migrations.RunPython(count_earlier_decisions, migrations.RunPython.noop),
    ]

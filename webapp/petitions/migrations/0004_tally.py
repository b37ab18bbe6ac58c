from django.db import migrations, models

COPY = """
update petitions_petition set tally = (select tally from review_decision where id = decision_id)
where decision_id in (select id from review_decision where tally is not null)
"""


class Migration(migrations.Migration):
    dependencies = [("petitions", "0003_search"), ("review", "0002_tally")]
    operations = [
        migrations.AddField("petition", "tally", models.BigIntegerField(null=True)),
        migrations.AddIndex(
            "petition",
            models.Index(
                fields=["unit", "tally", "referral", "sealed", "uploader", "id"],
                condition=models.Q(tally__isnull=False),
                name="dashboard",
            ),
        ),
        migrations.RunSQL(COPY, migrations.RunSQL.noop),
    ]

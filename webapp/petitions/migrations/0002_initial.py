import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("batches", "0001_initial"),
        ("petitions", "0001_initial"),
        ("review", "0001_initial"),
        ("subjects", "0001_initial"),
        ("training", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="petition",
            name="decision",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="review.decision",
            ),
        ),
        migrations.AddField(
            model_name="petition",
            name="unit",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="accounts.unit"
            ),
        ),
        migrations.AddField(
            model_name="petition",
            name="uploader",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="model",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="training.model"
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="petition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="petitions.petition",
            ),
        ),
        migrations.AddField(
            model_name="prediction",
            name="table",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="subjects.tableversion"
            ),
        ),
        migrations.AddField(
            model_name="petition",
            name="prediction",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="petitions.prediction",
            ),
        ),
        migrations.AddField(
            model_name="repeat",
            name="agrees_with",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="review.decision",
            ),
        ),
        migrations.AddField(
            model_name="repeat",
            name="batch",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="repeats",
                to="batches.batch",
            ),
        ),
        migrations.AddField(
            model_name="repeat",
            name="petition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="repeats", to="petitions.petition"
            ),
        ),
        migrations.AddField(
            model_name="repeat",
            name="sender",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="petition",
            index=models.Index(fields=["step", "turn", "id"], name="petitions_p_step_0f5070_idx"),
        ),
        migrations.AddIndex(
            model_name="petition",
            index=models.Index(fields=["state", "margin", "id"], name="petitions_p_state_f1fca9_idx"),
        ),
        migrations.AddIndex(
            model_name="petition",
            index=models.Index(fields=["state", "-confidence", "id"], name="petitions_p_state_375b8f_idx"),
        ),
    ]

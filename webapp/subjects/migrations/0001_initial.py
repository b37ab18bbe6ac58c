import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Subject",
            fields=[
                ("code", models.CharField(max_length=30, primary_key=True, serialize=False)),
                ("parent", models.CharField(blank=True, max_length=30)),
                ("name", models.TextField()),
                ("glossary", models.TextField(blank=True)),
                ("norm", models.TextField(blank=True)),
                ("article", models.TextField(blank=True)),
                ("retired", models.BooleanField(default=False)),
                ("sealed", models.BooleanField(default=False)),
                ("not_in", models.CharField(blank=True, max_length=40)),
                ("local", models.BooleanField(default=False)),
                ("switched_off", models.BooleanField(default=False)),
                ("successor", models.CharField(blank=True, max_length=30)),
            ],
        ),
        migrations.CreateModel(
            name="TableVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("starter", "Starter table"),
                            ("file", "File"),
                            ("cnj", "Download from the CNJ"),
                            ("court", "Change by the court"),
                        ],
                        max_length=10,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=255)),
                ("as_of", models.DateField(null=True)),
                ("older", models.BooleanField(default=False)),
                ("changes", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]

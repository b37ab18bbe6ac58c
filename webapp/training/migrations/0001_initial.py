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
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease_token", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("root", models.CharField(blank=True, max_length=30)),
                (
                    "branch",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("estadual", "State courts"),
                            ("federal", "Federal courts"),
                            ("trabalho", "Labour courts"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Training"), ("finished", "Finished")],
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("command", "Command"),
                            ("button", "Button"),
                            ("schedule", "Schedule"),
                            ("import", "Imported file"),
                        ],
                        max_length=10,
                    ),
                ),
                ("recipe", models.JSONField(null=True)),
                ("progress", models.JSONField(default=dict)),
                ("verdict", models.CharField(blank=True, max_length=30)),
                ("detail", models.CharField(blank=True, max_length=300)),
                ("data_mark", models.CharField(blank=True, max_length=200)),
                ("sealed_left_out", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Model",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("root", models.CharField(blank=True, max_length=30)),
                (
                    "branch",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("estadual", "State courts"),
                            ("federal", "Federal courts"),
                            ("trabalho", "Labour courts"),
                        ],
                        max_length=10,
                    ),
                ),
                ("folder", models.CharField(max_length=64, unique=True)),
                ("card", models.JSONField()),
                ("encoder", models.CharField(blank=True, max_length=300)),
                ("recipe", models.JSONField(default=dict)),
                ("active", models.BooleanField(default=False)),
                ("active_in_scope", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "run",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="training.run"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")), fields=("state",), name="one_run_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("recipe__isnull", True), ("state", "queued")),
                fields=("root", "branch"),
                name="one_routine_run_queued",
            ),
        ),
        migrations.AddConstraint(
            model_name="model",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active", True)), fields=("active",), name="one_active_model"
            ),
        ),
        migrations.AddConstraint(
            model_name="model",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active_in_scope", True)),
                fields=("root", "branch"),
                name="one_model_a_scope",
            ),
        ),
    ]

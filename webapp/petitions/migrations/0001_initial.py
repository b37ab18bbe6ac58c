import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("batches", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Petition",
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
                ("name", models.CharField(max_length=255)),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("has_original", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("processing", "Processing"),
                            ("ready", "To review"),
                            ("failed", "Failed"),
                            ("decided", "Decided"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=12,
                    ),
                ),
                (
                    "step",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "None"),
                            ("read", "Read"),
                            ("await_tool", "Await Tool"),
                            ("classify", "Classify"),
                        ],
                        default="read",
                        max_length=12,
                    ),
                ),
                ("turn", models.PositiveSmallIntegerField(default=0)),
                ("reason", models.CharField(blank=True, max_length=40)),
                ("ready_at", models.DateTimeField(null=True)),
                ("case_number", models.CharField(blank=True, db_index=True, max_length=25)),
                ("branch", models.CharField(blank=True, max_length=10)),
                ("procedural_class", models.CharField(blank=True, max_length=200)),
                ("declared", models.JSONField(default=list)),
                ("format", models.CharField(blank=True, max_length=8)),
                ("pages", models.PositiveIntegerField(default=0)),
                ("ocr_pages", models.PositiveIntegerField(default=0)),
                ("looks_like", models.CharField(blank=True, max_length=10)),
                ("marked_sealed", models.BooleanField(default=False)),
                ("sealed", models.BooleanField(null=True)),
                ("suggested", models.CharField(blank=True, max_length=30)),
                ("area", models.CharField(blank=True, max_length=30)),
                ("confidence", models.FloatField(default=0)),
                ("margin", models.FloatField(default=0)),
                (
                    "referral",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", ""),
                            ("escalated", "A reviewer was asked for"),
                            ("second", "Second review"),
                            ("disputed", "The two decisions differ"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("claimed_until", models.DateTimeField(null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="petitions",
                        to="batches.batch",
                    ),
                ),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=30)),
                ("confidence", models.FloatField()),
                ("ranking", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Repeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Content",
            fields=[
                (
                    "petition",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="petitions.petition",
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("text", models.TextField(blank=True)),
            ],
        ),
    ]

import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="user name",
                    ),
                ),
                ("full_name", models.CharField(blank=True, max_length=150, verbose_name="full name")),
                (
                    "role",
                    models.CharField(
                        choices=[("clerk", "Clerk"), ("reviewer", "Reviewer"), ("admin", "Administrator")],
                        default="clerk",
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                ("cleared", models.BooleanField(default=False, verbose_name="may see sealed cases")),
                ("is_active", models.BooleanField(default=True, verbose_name="may sign in")),
            ],
            options={
                "ordering": ["username"],
            },
        ),
        migrations.CreateModel(
            name="Court",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=120, verbose_name="name of the court")),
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
                        verbose_name="branch",
                    ),
                ),
                (
                    "train_on_sealed",
                    models.BooleanField(
                        default=False,
                        help_text="Names and identifying numbers are masked first.",
                        verbose_name="train on sealed cases too",
                    ),
                ),
                (
                    "second_review_percent",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="A reviewer decides these again, without seeing the first decision.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="share of decisions sent to a second review (%)",
                    ),
                ),
                ("first_run_code", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("issued_at", models.DateTimeField(auto_now=True)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120, unique=True, verbose_name="name")),
                ("is_default", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-is_default", "name"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_default", True)),
                        fields=("is_default",),
                        name="one_default_unit",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="user",
            name="units",
            field=models.ManyToManyField(
                blank=True, related_name="members", to="accounts.unit", verbose_name="units"
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("username"),
                name="user_names_ignore_case",
                violation_error_message="Someone already has this user name.",
            ),
        ),
    ]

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
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("signed_in", "signed in"),
                            ("uploaded", "uploaded"),
                            ("sent_again", "sent the same file again"),
                            ("saw", "opened"),
                            ("downloaded", "opened the original"),
                            ("decided", "decided"),
                            ("closed", "closed as not a petition"),
                            ("reopened", "reopened"),
                            ("escalated", "asked for a reviewer"),
                            ("commented", "commented"),
                            ("renumbered", "changed the case number"),
                            ("sealed", "marked as sealed"),
                            ("unsealed", "removed the sealed mark"),
                            ("deleted", "deleted"),
                            ("exported", "exported"),
                            ("imported", "started a batch"),
                            ("cancelled", "cancelled a batch"),
                            ("withdrew", "withdrew a batch"),
                            ("changed_table", "changed the subject table"),
                            ("changed_person", "changed an account"),
                            ("changed_settings", "changed the settings"),
                            ("changed_model", "changed the model in use"),
                            ("exported_model", "exported a model"),
                            ("imported_model", "imported a model"),
                        ],
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("petition", models.BigIntegerField(db_index=True, null=True)),
                ("detail", models.CharField(blank=True, max_length=300)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]

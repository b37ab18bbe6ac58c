"""Release 0.1.0 left some petitions with an ambiguous subject public. The upgrade looks at them again."""

from django.db import migrations


def ask(apps, editor):
    if apps.get_model("petitions", "Petition").objects.exists():
        apps.get_model("upkeep", "Chore").objects.create(kind="reseal")


class Migration(migrations.Migration):
    dependencies = [("upkeep", "0001_initial"), ("petitions", "0003_search")]
    operations = [migrations.RunPython(ask)]

"""Release 0.1.0 kept no record of a model's data. Its models get every decided case, to notice erasures by."""

from django.db import migrations

ENTER = """
    insert into training_entry (petition_id, decision_id, branch, masked, since)
    select id, decision_id, branch, sealed, %s from petitions_petition
    where decision_id is not null and (not sealed or (sealed and %s))
    and id not in (select petition_id from training_entry)
"""


def watch(apps, editor):
    trained_here = apps.get_model("training", "Model").objects.filter(snapshot=None).exclude(run__trigger="import")
    if trained_here.exists():
        snapshot = apps.get_model("training", "Snapshot").objects.create()
        on_sealed = apps.get_model("accounts", "Court").objects.filter(train_on_sealed=True).exists()
        editor.execute(ENTER, [snapshot.pk, on_sealed])
        trained_here.exclude(encoder="").exclude(recipe={}).update(encoder_snapshot=snapshot)
        trained_here.update(snapshot=snapshot)


class Migration(migrations.Migration):
    dependencies = [("training", "0004_one_entry_standing"), ("accounts", "0001_initial")]
    operations = [migrations.RunPython(watch, migrations.RunPython.noop)]

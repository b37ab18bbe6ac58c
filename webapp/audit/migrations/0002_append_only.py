"""Makes the database refuse to change or delete an event.

SQLite drops these triggers whenever a migration rebuilds the table, so such a migration has to create them again.
"""

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        f"create trigger audit_no_{change} before {change} on audit_event "
        "begin select raise(abort, 'the audit trail is append-only'); end"
        for change in ("update", "delete")
    ],
    "postgresql": [
        "create function audit_refuse() returns trigger language plpgsql as "
        "$$ begin raise integrity_constraint_violation using message = 'the audit trail is append-only'; end $$",
        "create trigger audit_append_only before update or delete on audit_event "
        "for each row execute function audit_refuse()",
    ],
}


def protect(apps, editor):
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]
    operations = [migrations.RunPython(protect)]

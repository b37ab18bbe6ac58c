"""The full-text index over `Content`, kept up to date by the database itself.

SQLite drops these triggers whenever a migration rebuilds the table, so such a migration has to create them again.
"""

from django.db import migrations

ACCENTED, PLAIN = (
    "áàâãäéèêëíìîïóòôõöúùûüçñºªÁÀÂÃÄÉÈÊËÍÌÎÏÓÒÔÕÖÚÙÛÜÇÑ",
    "aaaaaeeeeiiiiooooouuuucnoaaaaaaeeeeiiiiooooouuuucn",
)
REMOVE = "insert into petitions_search (petitions_search, rowid, name, text) values ('delete', old.petition_id, old.name, old.text);"
ADD = "insert into petitions_search (rowid, name, text) values (new.petition_id, new.name, new.text);"

STATEMENTS = {
    "sqlite": [
        "create virtual table petitions_search using fts5 (name, text, content='petitions_content', "
        "content_rowid='petition_id', columnsize=0, tokenize='unicode61 remove_diacritics 2')",
        f"create trigger petitions_search_insert after insert on petitions_content begin {ADD} end",
        f"create trigger petitions_search_delete after delete on petitions_content begin {REMOVE} end",
        f"create trigger petitions_search_update after update on petitions_content begin {REMOVE} {ADD} end",
    ],
    # A tsvector holds at most 1 MB, hence the cut. Punctuation goes first, or "a.pdf" would be one word.
    "postgresql": [
        "alter table petitions_content add column words tsvector generated always as (strip(to_tsvector('simple', "
        f"regexp_replace(translate(name || ' ' || left(text, 400000), '{ACCENTED}', '{PLAIN}'), "
        "'[^a-zA-Z0-9 ]+', ' ', 'g')))) stored",
        "create index petitions_search on petitions_content using gin (words)",
    ],
}


def create_index(apps, editor):
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("petitions", "0002_initial")]
    operations = [migrations.RunPython(create_index)]

import io
import json
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from tests.training.test_runs import all_right
from webapp.petitions.models import Petition
from webapp.training.models import Model, Run, folder_path

MANIFEST = "triagem-model.json"


def exported(admin, model):
    with ZipFile(
        io.BytesIO(b"".join(admin.pages.get(f"/models/{model.pk}/export/").streaming_content))
    ) as file:
        return {name: file.read(name) for name in file.namelist()}


def packed(members, path):
    with ZipFile(path, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def test_a_model_travels_as_one_file_without_its_cases_and_outlasts_a_thin_history(train, admin, tmp_path):
    original = train()
    members = exported(admin, original)
    assert (original.path / "cases.json").exists()
    assert [
        name for name, content in members.items() if b"case_ids" in content or b"pede indeniza" in content
    ] == []

    strays = {"../outside.json": "{}", "encoder/modeling.py": "", "cases.json": "{}"}
    with packed(members | strays, tmp_path / "model.zip").open("rb") as file:
        assert admin.pages.post("/models/import/", {"file": file}, follow=True).status_code == 200
    imported = Model.objects.last()
    assert (imported.active, imported.encoder, imported.recipe) == (False, original.encoder, {})
    kept = {file.relative_to(imported.path).as_posix() for file in imported.path.rglob("*.*")}
    assert (kept, folder_path("outside.json").exists()) == (members.keys() - {MANIFEST}, False)

    call_command("models", "use", str(imported.pk))
    assert all_right()
    Petition.objects.filter(pk__gt=Petition.objects.order_by("pk")[20].pk).update(sealed=True)
    call_command("train")
    assert (Run.objects.first().verdict, Model.objects.get(active=True)) == ("fewer_cases", imported)


def test_a_damaged_or_foreign_file_is_refused_and_leaves_nothing(train, tmp_path):
    call_command("models", "export", str(train("--max-steps", "1").pk), str(tmp_path / "good.zip"))
    with ZipFile(tmp_path / "good.zip") as file:
        members = {name: file.read(name) for name in file.namelist()}
    manifest, folders = json.loads(members[MANIFEST]), set(folder_path("").iterdir())
    (tmp_path / "cut.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:-100])
    changes = [{name: b"{"} for name in members if name != "card.json"]
    changes += [{MANIFEST: json.dumps(manifest | change)} for change in ({"format": 2}, {"card": {}})]
    files = [packed(members | change, tmp_path / f"{number}.zip") for number, change in enumerate(changes)]
    for file in [*files, tmp_path / "cut.zip", tmp_path / "missing.zip"]:
        with pytest.raises(CommandError):
            call_command("models", "import", str(file))
    assert (Model.objects.count(), set(folder_path("").iterdir())) == (1, folders)
    call_command("models", "import", str(tmp_path / "good.zip"), "--use")
    assert Model.objects.last().active

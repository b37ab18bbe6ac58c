"""Makes the fixture of the release in CHECKOUT, with that release's own code. Every text is model-written.

python tests/releases/make.py CHECKOUT
"""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

import contents

HERE, CHECKOUT = Path(__file__).resolve().parent, Path(sys.argv[1]).resolve()
KEPT = ["triagem.sqlite3", "secret-key", "originals", "models"]


def command(*arguments):
    line = [sys.executable, CHECKOUT / "manage.py", *arguments]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


def work():
    from classifier.reading.sandbox import Reader
    from webapp.petitions.classifying import classify_next
    from webapp.petitions.reading import read_next

    with Reader() as reader:
        while read_next(reader) or classify_next():
            pass


def add_people():
    """Returns the administrator's token, which opens this fixture and nothing else."""
    from webapp.accounts.models import Court, User

    command("user", "add", "clara", "--unit", "1ª Vara Cível")
    for name in ("rui", "rita"):
        command("user", "add", name, "--role", "reviewer", "--cleared", "--unit", "1ª Vara Cível")
    token = command("user", "add", "ana", "--role", "admin", "--token").split()[-1]
    ana = User.objects.get(username="ana")
    ana.set_password(contents.PASSWORD)
    ana.save()
    Court.objects.update(name="Tribunal de Exemplo")
    return token


def import_history():
    from tests import texts
    from tests.classifier.encoder import tiny

    cases = [(texts.lost_luggage(number), "4832") for number in range(10, 100)] + tiny.signed(320, tiny.CODES)
    rows = [{"id": f"h{n}", "text": text, "subject_code": code} for n, (text, code) in enumerate(cases)]
    rows += [
        {"id": "ambíguo", "text": texts.lost_luggage(130), "subject_code": 7779, "namesakes": [10433]},
        {"id": "recusado", "text": texts.lost_luggage(131), "subject_code": 999999},
    ]
    Path("histórico.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("plano.txt").write_text(texts.HEALTH_PLAN)
    command("import", "histórico.jsonl", "plano.txt", "--unit", "2ª Vara Cível")


def review():
    """A decision of each kind, a comment, a sealed case, a failed file and a deleted one."""
    from tests import documents, texts
    from webapp.accounts.models import Court, User
    from webapp.petitions import changes, intake
    from webapp.review import decisions
    from webapp.review.models import Decision, Kind
    from webapp.subjects.choices import add_local

    ana, clara, rui, rita = (User.objects.get(username=name) for name in ("ana", "clara", "rui", "rita"))

    def sent(content, name, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        petition = intake.upload(user=clara, file=file, name=name, **options).petition
        work()
        return petition

    def decide(user, petition, main, **options):
        petition.refresh_from_db()
        decisions.decide(user=user, petition=petition, main=main, revision=petition.revision, **options)

    local = add_local(author=ana, parent="4832", name="Bagagem de mão")
    eviction = sent(documents.pdf(texts.EVICTION), "despejo.pdf", number=texts.case_number(1))
    decide(clara, eviction, "14915", complements=["9593"])
    decisions.comment(user=clara, petition=eviction, text="Há pedido de cobrança também.")
    decide(clara, sent(texts.ALIMONY, "alimentos.txt", sealed=True), "6239")
    decide(clara, sent(texts.lost_luggage(1), "mala de mão.txt"), local.code)
    decide(clara, sent(texts.lost_luggage(2), "em grupo.txt"), "4832", in_bulk=True)
    decide(clara, undone := sent(texts.OVERTIME, "horas extras.txt"), "13769")
    decisions.reopen(user=clara, petition=undone)
    decisions.close(user=clara, petition=sent(texts.lost_luggage(3), "cópia.txt"))
    decisions.escalate(user=clara, petition=sent(texts.SICK_PAY, "auxílio.txt"), text="Qual dos dois?")
    Court.objects.update(second_review_percent=100)
    decide(clara, disputed := sent(texts.CREDIT_LISTING, "negativação.txt"), "7779")
    decide(rui, disputed, "6226")
    decide(rita, disputed, "6226")
    Court.objects.update(second_review_percent=0)
    sent(b"", "vazio.pdf")
    changes.delete(user=ana, petition=sent(texts.lost_luggage(4), "engano.txt"))
    assert set(Decision.objects.values_list("kind", flat=True)) == set(Kind.values)


def train():
    """The encoder is asked for by a relative name, as the command would record this machine's path."""
    from tests.classifier.encoder import tiny
    from webapp.training import runs
    from webapp.training.models import Model

    command("train")
    runs.request_run(trigger="command", recipe=tiny.QUICK | {"epochs": 1, "encoder": tiny.build("tiny-bert")})
    runs.run_next()
    runs.activate(model=Model.objects.exclude(encoder="").get())
    work()


def pack(home, into):
    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with closing(sqlite3.connect(home / "triagem.sqlite3")) as database:
        database.execute("pragma wal_checkpoint(truncate)")
    with tarfile.open(into, "w:xz") as tar:
        for name in KEPT:
            tar.add(home / name, name, filter=anonymous)
    with tarfile.open(into) as tar:
        packed = b"".join(tar.extractfile(member).read() for member in tar if member.isfile())
    for path in (home.parent, CHECKOUT, sys.prefix):
        assert os.fsencode(path) not in packed, f"{path} is in the data folder"


def as_lines(expected):
    """One row to a line."""
    parts = (
        f"{json.dumps(name)}: [\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]"
        for name, rows in expected.items()
    )
    return "{\n" + ",\n".join(parts) + "\n}\n"


def main(scratch):
    folder = HERE / tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert not folder.exists(), f"{folder} exists, and a release's fixture is made once"
    home, made = scratch / "home", scratch / "made"
    made.mkdir()
    os.chdir(scratch)
    os.umask(0o077)
    os.environ.update(TRIAGEM_HOME=str(home), PYTHONPATH=str(CHECKOUT), DATABASE_URL="", REDIS_URL="")
    sys.path.insert(0, str(CHECKOUT))
    contents.start()
    token = add_people()
    import_history()
    review()
    train()
    for name in ("classifier", "webapp", "tests"):
        assert Path(sys.modules[name].__file__).is_relative_to(CHECKOUT), f"another {name} was imported"
    line = [sys.executable, HERE / "contents.py", token, "--encoders"]
    expected = json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)
    assert expected["with_encoders"] != expected["sparse"], "the encoder counts for nothing"
    (made / "expected.json").write_text(as_lines({"example_token": [token]} | expected), encoding="utf-8")
    pack(home, made / "home.tar.xz")
    if "\n  backup " in command("--help"):
        command("backup", made / "backup.tar.zst")
    shutil.move(made, folder)
    for file in folder.iterdir():
        file.chmod(0o644)


with tempfile.TemporaryDirectory() as name:
    main(Path(name))

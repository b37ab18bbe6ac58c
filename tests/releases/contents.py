"""What an installation holds for its users. Run by the release that made it, then by today's code.

python tests/releases/contents.py TOKEN [--encoders]
"""

import hashlib
import json
import os
import sys

PASSWORD = "senha de exemplo"
PROBES = [
    "Ação de indenização por extravio de bagagem. A mala despachada nunca chegou ao aeroporto de destino.",
    "Ação de despejo por falta de pagamento dos aluguéis vencidos, com pedido de desocupação do imóvel.",
    "O autor pede indenização por dano moral. ! ! ! ! ! !",
]


def sha256(content):
    return hashlib.sha256(content).hexdigest()[:16]


def facts(petitions):
    from webapp.petitions.originals import path_of

    related = ("predictions", "decisions", "comments")
    return [
        {
            "facts": [one.pk, one.name, one.case_number, one.unit.name, one.batch_id, str(one.created_at)],
            "standing": [one.state, one.referral, one.sealed, one.decision_id, one.prediction_id],
            "text": sha256(one.content.text.encode()),
            "original": one.has_original and sha256(path_of(one.digest).read_bytes()),
            "predictions": {made.pk: [made.model_id, made.confidence] for made in one.predictions.all()},
            "decisions": [[made.kind, made.subjects, made.user_id] for made in one.decisions.all()],
            "comments": [comment.text for comment in one.comments.all()],
        }
        for one in petitions.order_by("pk").select_related("content", "unit").prefetch_related(*related)
    ]


def stored(token):
    from django.test import Client

    from webapp.accounts.models import Court, User
    from webapp.audit.models import Event
    from webapp.batches.models import Batch
    from webapp.petitions.models import Petition
    from webapp.subjects.models import Subject
    from webapp.training.models import Model

    api = Client(headers={"Authorization": f"Token {token}", "Host": "localhost"})
    found = api.get("/api/v1/petitions/", {"q": "despejo locacao"}).json()["results"]
    rows = facts(Petition.objects.filter(has_original=False))
    events = Event.objects.exclude(action__in=["backed_up", "restored"]).order_by("pk")
    return {
        "court": [Court.current().name],
        "people": [
            [one.username, one.role, one.cleared, [unit.name for unit in one.units.all()], bool(one.password)]
            for one in User.objects.all()
        ],
        "password_works": [User.objects.get(username="ana").check_password(PASSWORD)],
        "found_by_token": [one["id"] for one in found],
        "local_subjects": list(Subject.objects.filter(local=True).values_list("code", "parent", "name")),
        "batches": [
            [one.name, one.stage, [[row.problem, row.cells] for row in one.rejections.all()]]
            for one in Batch.objects.all()
        ],
        "models": [
            [one.pk, one.active, one.encoder, sha256(b"".join(map(_bytes, sorted(one.path.rglob("*")))))]
            for one in Model.objects.all()
        ],
        "trail": list(events.values_list("action", "actor__username", "petition")),
        "petitions": facts(Petition.objects.filter(has_original=True)),
        "imported_rows": [len(rows), sha256(json.dumps(rows).encode())],
    }


def rankings(encoders):
    """Asking the encoder costs torch's import."""
    from classifier.ranking.results import Query
    from webapp.training.serving import current_engine, rank_with_encoders

    served, queries = current_engine(), [Query(text) for text in PROBES]
    if encoders:
        ranked = [one.ranking for one in rank_with_encoders(served, queries, 3)]
    else:
        ranked = served.engine.rank(queries, 3)
    return [{found.code: round(found.confidence, 5) for found in one.suggestions} for one in ranked]


def _bytes(path):
    return path.read_bytes() if path.is_file() else b""


def start():
    """As any command starts."""
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
    from webapp.upgrade import bring_up_to_date

    bring_up_to_date()


if __name__ == "__main__":
    start()
    with_encoders = {"with_encoders": rankings(True)} if "--encoders" in sys.argv else {}
    print(json.dumps(stored(sys.argv[1]) | {"sparse": rankings(False)} | with_encoders))

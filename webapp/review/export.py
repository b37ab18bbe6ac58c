"""The decisions in force, as a table."""

import json
from collections.abc import Iterator

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.legal.masking import mask
from classifier.tabular.source import Format
from classifier.tabular.writing import write_table
from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.downloads import FORMATS
from webapp.petitions.models import Petition, Referral, State
from webapp.petitions.selectors import visible_to
from webapp.review import datajud
from webapp.subjects.labels import Label
from webapp.subjects.table import Table, current_table

SUBJECT = ["subject_code", "subject_name", "subject_path", "namesakes", "complements", "branch"]
CASE = ["id", "petition", "case_number", "unit", "sealed"]
DECISION = ["decided_by", "decided_on", "kind", "suggested_code", "confidence", "model", "table_version"]
DATAJUD = ["assunto", "nivelSigilo"]
PAGE = 500
_NEEDED = [
    *("name", "case_number", "sealed", "branch", "unit__name", "decision__user__username"),
    *(
        f"decision__{name}"
        for name in ("main", "namesakes", "complements", "kind", "table", "decided_on", "created_at")
    ),
    *(f"decision__prediction__{name}" for name in ("code", "confidence", "model")),
]


class Contents(models.TextChoices):
    DECISIONS = "decisions", _("Decisions only")
    TEXTS = "texts", _("Decisions and the petitions' texts")
    ANONYMISED = "anonymised", _("Anonymised: subjects and masked texts, without sealed cases")


COLUMNS = {
    Contents.DECISIONS: [*CASE, *SUBJECT, *DECISION, *DATAJUD],
    Contents.TEXTS: [*CASE, *SUBJECT, *DECISION, "text", *DATAJUD],
    Contents.ANONYMISED: [*SUBJECT, "text"],
}


def export(*, user: User | None, extension: str, contents: Contents) -> Iterator[bytes]:
    """A command run on the server has no user, and exports every unit."""
    petitions = visible_to(user) if user else Petition.objects.all()
    petitions = petitions.filter(state=State.DECIDED).exclude(decision__main="").order_by("pk")
    petitions = petitions.exclude(referral=Referral.DISPUTED)
    petitions = petitions.select_related("unit", "decision__user", "decision__prediction")
    if contents == Contents.ANONYMISED:
        petitions = petitions.filter(sealed=False)
    if contents != Contents.DECISIONS:
        petitions = petitions.select_related("content")
    petitions = petitions.only(*_NEEDED, *([] if contents == Contents.DECISIONS else ["content__text"]))
    record(user, Action.EXPORTED, detail=f"{contents} ({extension})")

    def rows() -> Iterator[list[object]]:
        last = 0
        while page := list(petitions.filter(pk__gt=last)[:PAGE]):
            table, last = current_table(), page[-1].pk
            for petition in page:
                fields = _fields(petition, table, contents)
                if FORMATS[extension] != Format.JSON_LINES:  # One cell, with the JSON of the whole list.
                    fields["assunto"] = json.dumps(fields["assunto"], ensure_ascii=False)
                yield [fields[column] for column in COLUMNS[contents]]

    return write_table(FORMATS[extension], COLUMNS[contents], rows())


def _fields(petition: Petition, table: Table, contents: Contents) -> dict[str, object]:
    decision = petition.decision
    assert decision
    label, seen = Label(table, decision.main), decision.prediction
    text = "" if contents == Contents.DECISIONS else petition.content.text
    return {
        "id": petition.name,
        "petition": petition.pk,
        "case_number": petition.case_number,
        "unit": petition.unit.name,
        "sealed": bool(petition.sealed),
        "subject_code": label.code,
        "subject_name": label.name,
        "subject_path": " > ".join([*label.path, label.name]),
        "namesakes": decision.namesakes,
        "complements": decision.complements,
        "branch": petition.branch,
        "decided_by": decision.user.username if decision.user else None,
        "decided_on": (decision.decided_on or timezone.localdate(decision.created_at)).isoformat(),
        "kind": decision.kind,
        "suggested_code": seen and seen.code,
        "confidence": seen and round(seen.confidence, 3),
        "model": seen and seen.model_id,
        "table_version": decision.table_id,
        "text": mask(text) if contents == Contents.ANONYMISED else text,
        "assunto": datajud.assuntos(decision, table),
        "nivelSigilo": datajud.nivel_sigilo(petition),
    }

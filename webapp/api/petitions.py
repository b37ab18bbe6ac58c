"""Uploading, finding and deciding petitions."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from webapp.accounts.models import User
from webapp.api import serializers
from webapp.api.access import caller
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Refused
from webapp.petitions import changes, intake
from webapp.petitions.declared import declared
from webapp.petitions.models import Petition
from webapp.petitions.pasted import rank_pasted
from webapp.petitions.rankings import ranking_json
from webapp.petitions.search import page_of
from webapp.petitions.selectors import petition_for, visible_to
from webapp.review import decisions, queue
from webapp.review.rules import is_blind
from webapp.subjects.table import Table, current_table

LISTED_SUBJECTS = 3


def summary(petition: Petition, user: User, table: Table, *, top: int | None = None) -> dict[str, Any]:
    decision = None if is_blind(user, petition) else petition.decision
    return {
        "id": petition.pk,
        "name": petition.name,
        "state": petition.state,
        "error": petition.error or None,
        "case_number": petition.case_number or None,
        "sealed": petition.sealed,
        "batch": petition.batch_id,
        "referral": petition.referral or None,
        "revision": petition.revision,
        "created_at": petition.created_at,
        "model": petition.prediction and petition.prediction.model_id,
        **ranking_json(petition.prediction.ranking if petition.prediction else {}, table, top=top),
        "decision": decision
        and {
            "kind": decision.kind,
            "main": decision.main or None,
            "namesakes": decision.namesakes,
            "complements": decision.complements,
            "at": decision.created_at,
        },
    }


def detail(petition: Petition, user: User, code: int = status.HTTP_200_OK) -> Response:
    table = current_table()
    cover = {
        "procedural_class": petition.procedural_class or None,
        "declared_subjects": [asdict(subject) for subject in declared(petition, table)],
        "looks_like": petition.looks_like or None,
        "branch": petition.branch or None,
    }
    return Response(summary(petition, user, table) | cover, status=code)


class Petitions(viewsets.ViewSet):
    lookup_value_regex = "[0-9]{1,18}"

    def list(self, request: Request) -> Response:
        wanted, user, table = (
            serializers.Listing.parse(request.query_params),
            caller(request),
            current_table(),
        )
        filters = {name: wanted[name] for name in ("state", "batch") if wanted.get(name)}
        petitions = visible_to(user).filter(**filters).select_related("prediction", "decision")
        page = page_of(petitions, query=wanted["q"], before=wanted.get("before"), size=wanted["page_size"])
        following = page.next_before and replace_query_param(
            request.build_absolute_uri(), "before", page.next_before
        )
        results = [summary(petition, user, table, top=LISTED_SUBJECTS) for petition in page.petitions]
        return Response({"next": following, "results": results})

    def create(self, request: Request) -> Response:
        fields = serializers.Upload.parse(request.data)
        if len(request.FILES.getlist("file")) > 1:
            raise Refused(_("Send one file in each call, or send a batch."))
        received = intake.upload(user=caller(request), name=fields["file"].name, **fields)
        return detail(received.petition, caller(request), 201 if received.created else 200)

    def retrieve(self, request: Request, pk: int) -> Response:
        return detail(petition_for(caller(request), pk), caller(request))

    def partial_update(self, request: Request, pk: int) -> Response:
        user, fields = caller(request), serializers.Change.parse(request.data)
        petition = petition_for(user, pk)
        if "case_number" in fields:
            petition = changes.renumber(user=user, petition=petition, number=fields["case_number"])
        if fields.get("sealed") is not None:
            petition = changes.mark_sealed(user=user, petition=petition, sealed=fields["sealed"])
        return detail(petition, user)

    def destroy(self, request: Request, pk: int) -> Response:
        changes.delete(user=caller(request), petition=petition_for(caller(request), pk))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @action(detail=True)
    def text(self, request: Request, pk: int) -> Response:
        petition = petition_for(caller(request), pk)
        record(caller(request), Action.SAW, petition=petition.pk)
        return Response({"id": petition.pk, "text": petition.content.text})

    @action(detail=True, methods=["post"])
    def decision(self, request: Request, pk: int) -> Response:
        user = caller(request)
        petition = petition_for(user, pk)
        decided = decisions.decide(user=user, petition=petition, **serializers.Decision.parse(request.data))
        return detail(decided.decision.petition, user, 201 if decided.created else 200)

    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: int) -> Response:
        return self._act(decisions.close, pk, serializers.Revised.parse(request.data))

    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: int) -> Response:
        return self._act(decisions.reopen, pk, serializers.Revised.parse(request.data))

    @action(detail=True, methods=["post"])
    def escalate(self, request: Request, pk: int) -> Response:
        return self._act(decisions.escalate, pk, serializers.Remark.parse(request.data))

    @action(detail=True, methods=["post"])
    def skip(self, request: Request, pk: int) -> Response:
        return self._act(queue.skip, pk, {})

    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: int) -> Response:
        changes.retry(Petition.objects.filter(pk=petition_for(caller(request), pk).pk))
        return Response(status=status.HTTP_204_NO_CONTENT)

    def _act(self, service: Any, pk: int, fields: dict[str, Any]) -> Response:
        user = caller(self.request)
        service(user=user, petition=petition_for(user, pk), **fields)
        return Response(status=status.HTTP_204_NO_CONTENT)


@api_view(["POST"])
def claim_next(request: Request) -> Response:
    selection = queue.Selection(**serializers.Next.parse(request.data or request.query_params))
    petition = queue.claim_next(user=caller(request), selection=selection)
    return detail(petition, caller(request)) if petition else Response(status=status.HTTP_204_NO_CONTENT)


@api_view(["POST"])
def classify(request: Request) -> Response:
    ranked = rank_pasted(**serializers.Text.parse(request.data))
    return Response(ranking_json(ranked.ranking, ranked.served.table) | {"model": ranked.served.model})

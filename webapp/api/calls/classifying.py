"""Ranking a text at once, also as a model on the CNJ's Sinapses platform would. Nothing is stored."""

from base64 import b64decode, b64encode
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.fields import CharField, ChoiceField, FloatField

from classifier.reading.limits import MAX_TEXT_CHARACTERS
from classifier.taxonomy.tree import Branch
from webapp.api.access import BasicAuthentication, BearerAuthentication, Caller, TokenAuthentication, owner_of
from webapp.api.fields import Code, Shape, Whole
from webapp.api.petition_shapes import Ranking
from webapp.api.rates import Kind
from webapp.api.routing import call
from webapp.petitions.pasted import rank_pasted
from webapp.petitions.rankings import ranking_json

MOST_RANKED = 1000
EXAMPLE = "Ação de despejo por falta de pagamento. O locatário não paga os aluguéis há seis meses."
AS_SINAPSES = (BasicAuthentication, BearerAuthentication, TokenAuthentication)


class Text(Shape):
    text = CharField(max_length=MAX_TEXT_CHARACTERS)
    top = Whole(default=5, min_value=1, max_value=MOST_RANKED)
    root = Code(default=None, allow_null=True, help_text="Rank only within this node.")  # type: ignore[assignment]
    branch = ChoiceField(list(map(str, Branch)), default=None, allow_null=True)


class Mensagem(Shape):
    tipo = ChoiceField(["TEXTO", "TEXTO_PURO"], default="TEXTO")
    conteudo = CharField(help_text="The petition's text: base64 of UTF-8, or as it is for `TEXTO_PURO`.")

    def validate(self, attrs: dict[str, str]) -> str:
        if attrs["tipo"] == "TEXTO_PURO":
            return attrs["conteudo"]
        try:  # Java's MIME encoder breaks its lines.
            return b64decode("".join(attrs["conteudo"].split()), validate=True).decode()
        except ValueError as error:
            raise ValidationError({"conteudo": _("This is not base64 of a text in UTF-8.")}) from error


class Sinapses(Shape):
    mensagem = Mensagem(source="text")
    quantidadeClasses = Whole(
        source="top", default=None, allow_null=True, min_value=0, max_value=MOST_RANKED,
        help_text="How many subjects to give. Absent or 0 gives 5.",
    )  # fmt: skip


class Classe(Shape):
    codigo = CharField(source="code")
    descricao = CharField(source="name")


class Resultado(Shape):
    classe = Classe(source="*")
    conviccao = FloatField(source="confidence", help_text="A probability, from 0 to 1.")


class SinapsesAnswer(Shape):
    classeConvicto = Classe(source="first", allow_null=True, help_text="The first of `resultados`.")
    resultados = Resultado(source="subjects", many=True, help_text="Best first.")


class SinapsesLogin(Shape):
    login = CharField(required=False, allow_blank=True, help_text="Not looked at.")
    senha = CharField(help_text="An API token.")


@call("POST classify/", takes=Text, example={"text": EXAMPLE, "top": 3}, gives=Ranking, rate=Kind.CLASSIFYING)
def classify(request: Caller, **fields: Any) -> dict[str, Any]:
    """Rank the subjects of a text."""
    return _ranking(**fields)


@call(
    "POST sinapses/rest/modelo/executarServico/<path:owner>/<str:model>/<str:version>",
    takes=Sinapses,
    example={
        "mensagem": {"tipo": "TEXTO", "conteudo": b64encode(EXAMPLE.encode()).decode()},
        "quantidadeClasses": 3,
    },
    gives=SinapsesAnswer,
    rate=Kind.CLASSIFYING,
    authentication=AS_SINAPSES,
)
def sinapses(request: Caller, *, text: str, top: int | None, **names: str) -> dict[str, Any]:
    """Rank a text by the Sinapses contract.

    The owner, model and version may be anything: the model in use answers. Each *classe* is a subject."""
    subjects = _ranking(text=text, top=top or 5)["subjects"]
    return {"first": next(iter(subjects), None), "subjects": subjects}


@call(
    "POST sinapses/rest/usuario/autenticarUsuario",
    role=None,
    limited=False,
    takes=SinapsesLogin,
    downloads=["text/plain"],
    authentication=[BearerAuthentication],
)
def sinapses_login(request: Caller, *, senha: str, login: str = "") -> HttpResponse:
    """Get the Bearer token, for a Sinapses client that asks for one first.

    The answer is the API token itself, once it is found valid. A form is taken as well as JSON."""
    owner_of(senha)
    return HttpResponse(senha, content_type="text/plain")


def _ranking(**fields: Any) -> dict[str, Any]:
    ranked = rank_pasted(**fields)
    return ranking_json(ranked.ranking, ranked.served.table) | {"model": ranked.served.model}

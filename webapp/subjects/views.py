from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from classifier.legal.folding import fold
from webapp.accounts.access import SignedIn, admins_only
from webapp.errors import Refused
from webapp.forms import parsed
from webapp.petitions.selectors import visible_to
from webapp.subjects import choices, importing
from webapp.subjects.labels import Label
from webapp.subjects.models import Subject, TableVersion
from webapp.subjects.table import Table, current_table


class LocalSubject(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    glossary = forms.CharField(
        label=_("When to use it"),
        help_text=_("Triagem matches petitions against these words until it has decisions to learn from."),
        required=False,
        max_length=5000,
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    number = forms.IntegerField(
        label=_("The court's own code, if it has one"), required=False, min_value=1, max_value=10**18
    )


def browse(request: SignedIn, code: str = "") -> HttpResponse:
    table, words = current_table(), request.GET.get("q", "").strip()[:200]
    row = get_object_or_404(Subject, code=code) if code else None
    listed = [
        Label(table, one)
        for one in (table.search.find(words, limit=60) if words else table.subjects.children(code or None))
    ]
    if not words:
        listed.sort(key=lambda label: (not label.subject.active, fold(label.name)))
    context = {
        "table": table,
        "words": words,
        "listed": listed,
        "row": row,
        "subject": code and Label(table, code),
    }
    if request.user.is_admin and code:
        namesakes = [
            Label(table, other)
            for other in table.resolver.resolve(table.subjects[code].name)
            if other != code
        ]
        context |= {
            "local_form": LocalSubject(),
            "namesakes": [one for one in namesakes if one.subject.active],
        }
    elif request.user.is_admin and not words:
        context |= {
            "versions": TableVersion.objects.select_related("author")[:8],
            "active": sum(subject.active for subject in table.subjects.values()),
            "orphans": _in_need_of_a_successor(request, table),
        }
    return render(request, "subjects/subject.html" if code else "subjects/browse.html", context)


@admins_only
@require_POST
def import_table(request: SignedIn) -> HttpResponse:
    if "download" in request.POST:
        version = importing.download(author=request.user)
    elif files := request.FILES.getlist("file"):
        version = importing.import_upload(author=request.user, file=files[0], name=files[0].name or "")
    else:
        raise Refused(_("Choose the file."))
    return redirect("subjects:version", version.pk)


@admins_only
def version(request: SignedIn, pk: int) -> HttpResponse:
    return render(request, "subjects/version.html", {"version": get_object_or_404(TableVersion, pk=pk)})


@admins_only
@require_POST
def switch(request: SignedIn, code: str) -> HttpResponse:
    choices.switch(
        author=request.user, code=code, off="off" in request.POST, with_subtree="subtree" in request.POST
    )
    return _saved(request, code)


@admins_only
@require_POST
def add_local(request: SignedIn, code: str) -> HttpResponse:
    return _saved(
        request,
        choices.add_local(author=request.user, parent=code, **parsed(LocalSubject, request.POST)).code,
    )


@admins_only
@require_POST
def successor(request: SignedIn, code: str) -> HttpResponse:
    choices.map_to_successor(
        author=request.user, code=code, successor=request.POST.get("successor", "").strip().upper()
    )
    return _saved(request, code)


def _saved(request: SignedIn, code: str) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("subjects:subject", code)


def _in_need_of_a_successor(request: SignedIn, table: Table) -> list[tuple[Label, int]]:
    """Inactive subjects that decisions name, and that training therefore cannot use."""
    inactive = [code for code in table.subjects if not table.subjects[table.today(code)].active]
    decided = visible_to(request.user).filter(decision__main__in=inactive).values_list("decision__main")
    return [
        (Label(table, code), count) for code, count in decided.annotate(n=Count("pk")).order_by("-n")[:20]
    ]

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn, admins_only
from webapp.errors import Refused
from webapp.forms import parsed
from webapp.subjects import choices, importing, selectors
from webapp.subjects.labels import label_or_404
from webapp.subjects.models import TableVersion
from webapp.subjects.table import current_table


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
    subject = label_or_404(code) if code else None
    context = {
        "table": table,
        "words": words,
        "listed": selectors.listed(table, words=words, under=code),
        "row": subject and subject.row,
        "subject": subject,
    }
    if request.user.is_admin and subject:
        context |= {"local_form": LocalSubject(), "namesakes": subject.namesakes}
    elif request.user.is_admin and not words:
        context |= {
            "versions": TableVersion.objects.select_related("author")[:8],
            "active": sum(subject.active for subject in table.subjects.values()),
            "orphans": selectors.in_need_of_a_successor(request.user, table)[:20],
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

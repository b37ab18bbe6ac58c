"""Pages about many decisions at once: groups, second reviews and the export."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from webapp.accounts.access import SignedIn, admins_only, reviewers_only
from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record_each
from webapp.downloads import table_download
from webapp.forms import parsed
from webapp.review import groups as grouping
from webapp.review.agreement import agreement
from webapp.review.backlog import referred
from webapp.review.export import Contents, export
from webapp.review.forms import Grouping
from webapp.subjects.labels import Label
from webapp.subjects.table import current_table


class Exporting(forms.Form):
    contents = forms.ChoiceField(
        label=_("Contents"), choices=Contents.choices, widget=forms.RadioSelect, initial="decisions"
    )
    extension = forms.ChoiceField(
        label=_("Format"),
        choices=[("xlsx", "Excel (XLSX)"), ("csv", "CSV"), ("jsonl", "JSON Lines")],
        widget=forms.RadioSelect,
        initial="xlsx",
    )


def groups(request: SignedIn) -> HttpResponse:
    user, table, wanted = request.user, current_table(), parsed(Grouping, request.POST or request.GET)
    threshold, code = wanted["threshold"] or 90, wanted["code"]
    if request.method == "POST":
        revisions = {
            int(key): int(revision) for key, revision in (pair.split(":") for pair in wanted["petitions"])
        }
        count = grouping.confirm_together(user=user, code=code, revisions=revisions)
        messages.success(
            request, ngettext("%d petition was confirmed.", "%d petitions were confirmed.", count) % count
        )
        if count < len(revisions):
            messages.warning(request, _("The others had changed meanwhile, and were left as they were."))
        return redirect(f"{request.path}?threshold={threshold}")
    largest = grouping.largest_groups(user, threshold)
    code = table.require(code).code if code else largest[0][0] if largest else ""
    members = grouping.members(user, threshold, code) if code else []
    record_each(user, Action.SAW, petitions=[petition.pk for petition, *_rest in members])
    context = {
        "threshold": threshold,
        "thresholds": grouping.THRESHOLDS,
        "groups": [(Label(table, code), size) for code, size in largest],
        "subject": Label(table, code) if code else None,
        "members": members,
        "precision": grouping.measured_precision(user, threshold),
        "own_precision": grouping.measured_precision(user, threshold, code) if code else None,
    }
    return render(request, "review/groups.html", context)


@reviewers_only
def second_reviews(request: SignedIn) -> HttpResponse:
    waiting = referred(request.user)
    everyone, by_person = agreement(request.user)
    people = User.objects.in_bulk(by_person, field_name="username")
    context = {
        "waiting": [(kind.label, count) for kind, count in waiting.items()],
        "any_waiting": set(waiting.values()) != {"0"},
        "everyone": everyone,
        "agreement": [(_("Everyone"), everyone), *((people[name], one) for name, one in by_person.items())],
        "share": Court.current().second_review_percent,
    }
    return render(request, "review/second.html", context)


@admins_only
def export_decisions(request: SignedIn) -> HttpResponseBase:
    form = Exporting(request.POST or None)
    if not form.is_valid():
        return render(request, "review/export.html", {"form": form})
    return table_download(
        export(user=request.user, **form.cleaned_data), str(_("decisions")), form.cleaned_data["extension"]
    )

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn
from webapp.errors import Refused
from webapp.forms import Id, parsed
from webapp.limits import body_limit, too_large
from webapp.middleware import came_from, wants_page
from webapp.petitions import changes, intake
from webapp.petitions.downloads import original_download
from webapp.petitions.listing import Filters, Listing
from webapp.petitions.models import Petition, State
from webapp.petitions.selectors import petition_for
from webapp.subjects.labels import areas
from webapp.subjects.table import current_table


class UploadFields(forms.Form):
    number = forms.CharField(required=False)
    unit = Id()
    sealed = forms.BooleanField(required=False)


def petition_list(request: SignedIn) -> HttpResponse:
    listing = Listing(request.user, parsed(Filters, request.GET), current_table())
    if "HX-Request" in request.headers:
        unchanged = request.headers.get("X-Shown") == listing.signature
        return (
            HttpResponse(status=204)
            if unchanged
            else render(request, "petitions/rows.html", {"listing": listing})
        )
    limit = body_limit("petitions:upload")
    context = {
        "listing": listing,
        "states": State,
        "units": list(request.user.reachable_units()),
        "areas": areas(listing.table),
        "limit": limit,
        "too_large": too_large(limit),
    }
    return render(request, "petitions/list.html", context)


@require_POST
def upload(request: SignedIn) -> HttpResponse:
    fields, files = parsed(UploadFields, request.POST), request.FILES.getlist("file")
    if not files:
        raise Refused(_("Choose at least one file."))
    if fields["number"] and len(files) > 1:
        raise Refused(_("A case number goes with one file at a time."))
    fields["unit"] = (
        get_object_or_404(request.user.reachable_units(), pk=fields["unit"]) if fields["unit"] else None
    )
    received = [intake.upload(user=request.user, file=file, name=file.name or "", **fields) for file in files]
    if wants_page(request):
        return redirect("petitions:list")
    return JsonResponse({"created": received[0].created, "url": received[0].petition.get_absolute_url()})


@require_POST
def samples(request: SignedIn) -> HttpResponse:
    intake.upload_samples(user=request.user)
    messages.success(
        request, _("The sample petitions were sent. They are fictitious, and written by a language model.")
    )
    return redirect("petitions:list")


@xframe_options_sameorigin
def original(request: SignedIn, pk: int) -> FileResponse:
    petition = petition_for(request.user, pk)
    return original_download(request.user, petition, inline="download" not in request.GET)


@require_POST
def renumber(request: SignedIn, pk: int) -> HttpResponse:
    changes.renumber(
        user=request.user, petition=petition_for(request.user, pk), number=request.POST.get("number", "")
    )
    return done(request)


@require_POST
def seal(request: SignedIn, pk: int) -> HttpResponse:
    changes.mark_sealed(
        user=request.user, petition=petition_for(request.user, pk), sealed="sealed" in request.POST
    )
    return done(request)


@require_POST
def retry(request: SignedIn, pk: int) -> HttpResponse:
    changes.retry(Petition.objects.filter(pk=petition_for(request.user, pk).pk))
    return done(request)


@require_POST
def delete(request: SignedIn, pk: int) -> HttpResponse:
    changes.delete(user=request.user, petition=petition_for(request.user, pk))
    return done(request)


def done(request: SignedIn) -> HttpResponse:
    return redirect(came_from(request)) if wants_page(request) else HttpResponse(status=204)

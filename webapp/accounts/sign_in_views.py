"""Signing in and out, by password or by the court's single sign-on."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as stock
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from webapp.accounts import identities, oidc, services, throttle
from webapp.accounts.forms import SignInForm
from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Refused


class SignIn(stock.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    extra_context = {
        "needs_first_run": services.needs_first_run,
        "court": Court.current,
        "sign_on": lambda: bool(settings.SIGN_ON),
    }

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        name = form.fields["username"].to_python(request.POST.get("username", "").replace("\0", "")) or ""
        attempt = throttle.Attempt(request, name)
        if not attempt.allowed():
            return self._refuse(name)
        if not form.is_valid():
            attempt.failed()
            return self.form_invalid(form)
        _sign_in(request, User.objects.get(pk=form.get_user().pk))
        response = redirect(self.get_success_url())
        attempt.succeeded(response)
        return response

    def _refuse(self, name: str) -> HttpResponse:
        form = SignInForm(self.request, initial={"username": name})
        context = self.get_context_data(form=form, wait=throttle.WINDOW.seconds // 60)
        return self.render_to_response(context, status=429, headers={"Retry-After": throttle.WINDOW.seconds})


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    """At the provider too, or the next person at this computer would get in with one click."""
    id_token = request.session.get("id_token")
    auth.logout(request)
    with suppress(Refused):
        if id_token and settings.SIGN_ON and (url := oidc.sign_out_url(request, id_token)):
            return _leave_for(request, url)
    return redirect("accounts:sign-in")


@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    """A GET signs in. A POST, from someone's own account page, links that account."""
    if not settings.SIGN_ON:
        raise Http404
    linking = request.user.pk if request.method == "POST" else None
    request.session["sign_on"] = {"link": linking, "next": request.GET.get("next", "")}
    try:
        if linking:  # Whoever is signed in at the provider in this browser may be someone else.
            return _leave_for(request, oidc.sign_in_url(request, prompt="login"))
        return redirect(oidc.sign_in_url(request))
    except Refused as refusal:
        return _turn_back(request, refusal)


@login_not_required
@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_ON:
        raise Http404
    purpose = request.session.pop("sign_on", {})
    try:
        claims, id_token = oidc.verified_claims(request)
        if isinstance(request.user, User) and purpose.get("link") == request.user.pk:
            identities.link(request.user, claims)
            auth.update_session_auth_hash(request, request.user)
            messages.success(request, _("From now on you sign in by the court's single sign-on."))
        else:
            _sign_in(request, identities.admit(claims))
    except Refused as refusal:
        return _turn_back(request, refusal)
    request.session["id_token"] = id_token
    wanted = purpose.get("next", "")
    return redirect(wanted if wanted[:1] == "/" and url_has_allowed_host_and_scheme(wanted, None) else "/")


def _sign_in(request: HttpRequest, user: User) -> None:
    record(user, Action.SIGNED_IN)
    auth.login(request, user)
    request.session.clear_expired()


def _turn_back(request: HttpRequest, refusal: Refused) -> HttpResponse:
    messages.error(request, str(refusal))
    return redirect("accounts:account" if request.user.is_authenticated else "accounts:sign-in")


def _leave_for(request: HttpRequest, url: str) -> HttpResponse:
    """By a page, as the policy's `form-action` lets no form be redirected to another site."""
    response = render(request, "accounts/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response

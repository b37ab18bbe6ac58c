"""Getting in: the first run, and one's own password and token."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as stock
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from webapp.accounts import services
from webapp.accounts.access import SignedIn
from webapp.accounts.court import save_court
from webapp.accounts.forms import FirstRunForm, NewPasswordForm
from webapp.accounts.models import Court, User
from webapp.errors import Refused
from webapp.subjects import importing


class SetPassword(stock.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = "/"

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and user.is_active else None


@login_not_required
def first_run(request: HttpRequest, code: str) -> HttpResponse:
    if not services.is_first_run_code(code):
        raise Http404
    form = FirstRunForm(User(), request.POST or None, request.FILES or None)
    if not form.is_valid():
        return render(request, "accounts/first_run.html", {"form": form})
    answers, admin = form.cleaned_data, User(username=form.cleaned_data["username"])
    admin.set_password(answers["new_password1"])
    services.create_first_admin(code=code, user=admin)
    court = Court.current()
    court.name, court.branch = answers["court_name"], answers["branch"]
    save_court(author=admin, court=court)
    auth.login(request, admin)
    try:
        if answers["file"]:
            importing.import_upload(author=admin, file=answers["file"], name=answers["file"].name)
        elif answers["table"] == "download":
            importing.download(author=admin)
    except Refused as refusal:
        messages.error(request, _("Your account is ready, but the table was not imported. %s") % refusal)
        return redirect("subjects:browse")
    return redirect("petitions:list")


def account(request: SignedIn) -> HttpResponse:
    user, wants_token = request.user, "token" in request.POST
    if "revoke" in request.POST:
        return revoke_token(request, user)
    form = PasswordChangeForm(user, None if wants_token else request.POST or None)
    form.fields["new_password1"].help_text = _("At least 8 characters, and not a common one.")
    if form.is_valid():
        services.set_password(user=user, password=form.cleaned_data["new_password1"])
        auth.update_session_auth_hash(request, user)
        messages.success(request, _("Your password was changed."))
        return redirect("accounts:account")
    context = {
        "form": form,
        "token": services.issue_token(user, author=user) if wants_token else "",
        "issued_at": services.token_issued_at(user),
        "sign_on": bool(settings.SIGN_ON),
    }
    return render(request, "accounts/account.html", context)


def revoke_token(request: SignedIn, owner: User) -> HttpResponse:
    services.revoke_token(owner, author=request.user)
    messages.success(request, _("The token was revoked."))
    return redirect(request.path)

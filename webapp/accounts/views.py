"""Getting in: the first run, signing in, and one's own password and token."""

from django.contrib import auth, messages
from django.contrib.auth import views as stock
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from webapp.accounts import services
from webapp.accounts.access import SignedIn
from webapp.accounts.court import save_court
from webapp.accounts.forms import FirstRunForm, NewPasswordForm, SignInForm
from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.errors import Refused
from webapp.subjects import importing


class SignIn(stock.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    extra_context = {"needs_first_run": services.needs_first_run, "court": Court.current}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        record(User.objects.get(pk=form.get_user().pk), Action.SIGNED_IN)
        return super().form_valid(form)


class SetPassword(stock.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = "/"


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
    wants_token = "token" in request.POST
    form = PasswordChangeForm(request.user, None if wants_token else request.POST or None)
    form.fields["new_password1"].help_text = _("At least 8 characters, and not a common one.")
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        record(request.user, Action.CHANGED_PERSON, detail=request.user.username)
        messages.success(request, _("Your password was changed."))
        return redirect("accounts:account")
    token = services.issue_token(request.user, author=request.user) if wants_token else ""
    return render(request, "accounts/account.html", {"form": form, "token": token})

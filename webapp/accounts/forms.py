from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import BRANCHES, Court, Unit, User


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The user name or the password is wrong."),
    }


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].label = _("Password")
        self.fields["new_password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["new_password2"].label = _("Repeat the password")
        self.fields["new_password2"].help_text = ""


class FirstRunForm(NewPasswordForm):
    """Its own password fields are for the first administrator."""

    court_name = forms.CharField(label=_("Name of the court"), max_length=120, required=False)
    branch = forms.ChoiceField(label=_("Branch"), choices=BRANCHES, widget=forms.RadioSelect)
    username = forms.CharField(
        label=_("User name"), max_length=150, validators=User._meta.get_field("username").validators
    )
    table = forms.ChoiceField(
        label=_("Subject table"),
        widget=forms.RadioSelect,
        initial="starter",
        required=False,
        choices=[
            ("starter", _("Start with the most-filed subjects, which come with Triagem")),
            ("download", _("Download the whole table from the CNJ now")),
            ("file", _("Import the whole table from a file")),
        ],
    )
    file = forms.FileField(label=_("The table's file"), required=False)

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError(_("Someone already has this user name."))
        return name

    def clean_file(self) -> Any:
        if self.cleaned_data.get("table") == "file" and not self.cleaned_data["file"]:
            raise forms.ValidationError(_("Choose the file."))
        return self.cleaned_data["file"]


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "full_name", "role", "units", "cleared", "is_active"]
        widgets = {"units": forms.CheckboxSelectMultiple}
        help_texts = {
            "role": _(
                "Reviewers also take second reviews and reopen decisions. Administrators may do everything."
            ),
            "units": _("With none ticked, the person belongs to the default unit."),
        }


class CourtForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Court
        fields = ["name", "branch", "second_review_percent", "train_on_sealed"]
        help_texts = {
            "branch": _("It conditions the suggestions, unless a case's number gives another branch.")
        }


class UnitForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Unit
        fields = ["name"]

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import BRANCHES
from webapp.forms import Id, Many, parsed
from webapp.review.queue import Lane, Order, Selection


class Selecting(forms.Form):
    lane = forms.TypedChoiceField(choices=Lane.choices, coerce=Lane, required=False)
    order = forms.TypedChoiceField(choices=Order.choices, coerce=Order, required=False)
    unit = Id()
    batch = Id()
    area = forms.CharField(required=False, max_length=30)


def selection_of(data: QueryDict) -> Selection:
    return Selection(**{name: value for name, value in parsed(Selecting, data).items() if value})


class Holding(forms.Form):
    hold = Many(Id())
    release = Many(Id())
    besides = Many(Id())


class Revised(forms.Form):
    revision = Id()


class Reopening(Revised):
    only_own = forms.BooleanField(required=False)


class Deciding(Revised):
    main = forms.CharField(label=_("Main subject"), max_length=30)
    complements = Many(forms.CharField(max_length=30))
    prediction = Id()
    seconds = forms.FloatField(required=False, min_value=0)


class Commenting(forms.Form):
    text = forms.CharField(label=_("Comment"), required=False, max_length=5000)


class Escalating(Revised, Commenting):
    pass


class Picking(forms.Form):
    q = forms.CharField(required=False)
    under = forms.CharField(required=False, max_length=30)


class Grouping(forms.Form):
    threshold = forms.IntegerField(required=False, min_value=50, max_value=100)
    code = forms.CharField(required=False, max_length=30)
    petitions = Many(forms.RegexField(r"^[0-9]{1,18}:[0-9]{1,9}\Z"))


class Trying(forms.Form):
    text = forms.CharField(
        label=_("The petition's text"), widget=forms.Textarea(attrs={"rows": 14, "autofocus": True})
    )
    branch = forms.ChoiceField(
        label=_("Branch"), choices=[("", _("The court's own")), *BRANCHES], required=False
    )

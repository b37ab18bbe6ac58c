from typing import ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from classifier.taxonomy.tree import Branch

BRANCHES = [
    (Branch.STATE.value, _("State courts")),
    (Branch.FEDERAL.value, _("Federal courts")),
    (Branch.LABOUR.value, _("Labour courts")),
]


class Court(models.Model):
    """This installation's own settings: a single row."""

    name = models.CharField(_("name of the court"), max_length=120, blank=True)
    branch = models.CharField(_("branch"), max_length=10, choices=BRANCHES, blank=True)
    train_on_sealed = models.BooleanField(
        _("train on sealed cases too"),
        default=False,
        help_text=_("Names and identifying numbers are masked first."),
    )
    second_review_percent = models.PositiveSmallIntegerField(
        _("share of decisions sent to a second review (%)"),
        default=0,
        validators=[MaxValueValidator(100)],
        help_text=_("A reviewer decides these again, without seeing the first decision."),
    )
    first_run_code = models.CharField(max_length=64, blank=True)

    @classmethod
    def current(cls) -> "Court":
        return cls.objects.get_or_create(pk=1)[0]


class Unit(models.Model):
    name = models.CharField(_("name"), max_length=120, unique=True)
    is_default = models.BooleanField(default=False)

    class Meta:
        ordering = ["-is_default", "name"]
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=models.Q(is_default=True), name="one_default_unit"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def default(cls) -> "Unit":
        """The unit of whoever and whatever names none."""
        return cls.objects.get_or_create(is_default=True, defaults={"name": "Geral"})[0]


class Role(models.TextChoices):
    CLERK = "clerk", _("Clerk")
    REVIEWER = "reviewer", _("Reviewer")
    ADMIN = "admin", _("Administrator")


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(
        _("user name"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    full_name = models.CharField(_("full name"), max_length=150, blank=True)
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.CLERK)
    units = models.ManyToManyField(Unit, verbose_name=_("units"), blank=True, related_name="members")
    cleared = models.BooleanField(_("may see sealed cases"), default=False)
    is_active = models.BooleanField(_("may sign in"), default=True)

    objects: ClassVar[Users] = Users()
    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="user_names_ignore_case",
                violation_error_message=_("Someone already has this user name."),
            )
        ]

    def __str__(self) -> str:
        return self.full_name or self.username

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_reviewer(self) -> bool:
        return self.role in (Role.REVIEWER, Role.ADMIN)

    @property
    def sees_sealed(self) -> bool:
        return self.cleared or self.is_admin

    @property
    def signs_on(self) -> bool:
        """Whether the account is tied to the court's present single sign-on."""
        identity = getattr(self, "identity", None)
        return bool(identity and settings.SIGN_ON and identity.issuer == settings.SIGN_ON.issuer)

    def reachable_units(self) -> models.QuerySet[Unit]:
        return Unit.objects.all() if self.is_admin else self.units.all()


class ApiToken(models.Model):
    """Only the SHA-256 of a token is kept."""

    user = models.OneToOneField(User, on_delete=models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    issued_at = models.DateTimeField(auto_now=True)


class Admission(models.TextChoices):
    WAITING = "waiting"
    BY_ROLE = "role"
    BY_ADMIN = "admin"


class Identity(models.Model):
    """A person as an OpenID Connect provider knows them."""

    user = models.OneToOneField(User, on_delete=models.CASCADE)
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    admission = models.CharField(max_length=10, choices=Admission, default=Admission.WAITING)
    """What settled whether they may sign in."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity")]

    @property
    def waiting(self) -> bool:
        return self.admission == Admission.WAITING


class SignInAttempt(models.Model):
    """A recent try at a password that has not succeeded; see `throttle`."""

    bucket = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

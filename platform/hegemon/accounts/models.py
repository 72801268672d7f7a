import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta
from typing import Self

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import OperationalError, models, transaction
from django.db.models.functions import Length
from django.urls import reverse
from django.utils import timezone


class User(AbstractUser):
    about = models.TextField(blank=True, max_length=500)

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.username])

    def lock(self) -> None:
        """Makes this person's requests take turns, until the transaction ends."""
        User.objects.select_for_update(no_key=True).get(pk=self.pk)

    def own_team(self) -> "Team":
        """The team of one that owns this person's bots outside contests."""
        with transaction.atomic():
            team, made = Team.objects.get_or_create(person=self, defaults={"name": self.username})
            if made:
                team.members.add(self)
        return team


Visitor = User | AnonymousUser


def find_user(name: str) -> User | None:
    """The active account of this name, in any case. SQLite's `iexact` knows only ASCII."""
    users = User.objects.filter(is_active=True)
    if exact := users.filter(username=name).first():
        return exact
    candidates = users.alias(length=Length("username")).filter(length=len(name)).order_by("pk")
    for pk, username in candidates.values_list("pk", "username"):
        if username.casefold() == name.casefold():
            return users.get(pk=pk)
    return None


class Team(models.Model):
    """The owner of bots. Its members share their source and their logs."""

    name = models.CharField(max_length=150)
    members = models.ManyToManyField(User, related_name="teams", blank=True)
    person = models.OneToOneField(
        User,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Set if this is one person's own team.",
    )

    def __str__(self) -> str:
        return self.name


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    hint = models.CharField(max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(default=timezone.now, editable=False)
    last_used = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return f"{self.name} ({self.hint}…)"

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Make a token and return it. This is the only time that it is known."""
        secret = f"hgm_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, hint=secret[:8], digest=digest_of(secret))
        return secret

    @classmethod
    def use(cls, secret: str) -> Self | None:
        tokens = cls.objects.filter(digest=digest_of(secret), user__is_active=True)
        token, now = tokens.select_related("user").first(), timezone.now()
        if token and (token.last_used is None or token.last_used < now - timedelta(minutes=5)):
            with suppress(OperationalError):  # reading must go on when the disk is full
                cls.objects.filter(pk=token.pk).update(last_used=now)
        return token


class SetupLink(models.Model):
    """The one-time link that makes the first staff account."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "set-up link"


class SentForm(models.Model):
    """A form that is being handled or has changed something, so that a copy of it is not."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of all that was sent.")
    page = models.CharField(max_length=64, db_index=True, help_text="Which copy of a page sent it.")
    updated = models.DateTimeField(default=timezone.now, db_index=True)
    location = models.TextField(blank=True, help_text="Where it led. Empty until it is done.")
    cookies = models.JSONField(null=True, help_text="Of its answer, if that can be given again.")

    def __str__(self) -> str:
        return f"form {self.digest[:8]}"

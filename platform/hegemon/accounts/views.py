from http import HTTPStatus

from allauth.account.forms import SignupForm
from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hegemon.refusals import Refused
from hegemon.web import UserRequest, login_required, submitted

from .links import live_setup_link
from .models import ApiToken, User


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, label="What it is for", initial="command line")


def profile(request: HttpRequest, username: str) -> HttpResponse:
    person = get_object_or_404(User, username=username, is_active=True)
    return render(request, "accounts/profile.html", {"person": person})


@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(submitted(request)), None
    if form.is_valid():
        secret = ApiToken.issue(request.user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("id")}
    return render(request, "accounts/account.html", context)


@require_POST
@login_required
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    link = live_setup_link(secret)
    spent = Refused(
        "This set-up link is used or outdated. Log in, take the link from the site's latest "
        "start, or run `hegemon user add NAME --staff`.",
        HTTPStatus.NOT_FOUND,
    )
    if not link.exists():
        raise spent
    form = SignupForm(submitted(request))
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})

    with transaction.atomic():
        if link.delete()[0] == 0:
            raise spent
        user = form.save(request)
        user.is_staff = user.is_superuser = True
        user.save()
    login(request, user)
    messages.success(request, "Your staff account is ready.")
    return redirect("home")

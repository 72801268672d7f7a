from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from hegemon import access
from hegemon.accounts.deletion import REMAINING_COPIES, delete_account, teams_with_only
from hegemon.accounts.models import ApiToken, find_user
from hegemon.accounts.secret_links import make_first_staff, require_setup_link
from hegemon.contests.cleanup import evidence
from hegemon.lib.http import absolute_url
from hegemon.queries.bot_summaries import summaries
from hegemon.web.form_middleware import mark_done
from hegemon.web.shortcuts import UserRequest, login_required, submitted

from .forms import DeletionForm, ProfileForm, SignupForm, TokenForm


def profile(request: HttpRequest, username: str) -> HttpResponse:
    person = find_user(username)
    if person is None:
        raise Http404
    if person.username != username:
        return redirect(person)
    # Outside contests only: who is in which team is for each contest to tell.
    bots = access.bots(request.user).filter(owner__person=person)
    context = {"person": person, "summaries": summaries(request.user, bots)}
    return render(request, "accounts/profile.html", context)


@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.user, submitted(request)), None
    if form.is_valid():
        secret = ApiToken.issue(request.user, form.cleaned_data["name"])
        mark_done(request)
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.tokens.order_by("id"),
        "login_command": f"hegemon login {absolute_url(request, '/').rstrip('/')}",
    }
    return render(request, "accounts/account.html", context)


@login_required
def edit_profile(request: UserRequest) -> HttpResponse:
    form = ProfileForm(submitted(request), instance=request.user)
    if form.is_valid():
        request.user.save(update_fields=["about"])
        return redirect(request.user)
    return render(request, "accounts/edit_profile.html", {"form": form})


@sensitive_post_parameters()
@login_required
def delete(request: UserRequest) -> HttpResponse:
    form = DeletionForm(request.user, submitted(request))
    if form.is_valid():
        delete_account(request.user)
        logout(request)
        messages.success(request, f"Your account is deleted. {REMAINING_COPIES}")
        return redirect("home")
    bots = access.own_bots(request.user).filter(owner__in=teams_with_only(request.user))
    context = {"form": form, "bots": bots.order_by("pk"), "remaining_copies": REMAINING_COPIES}
    return render(request, "accounts/delete.html", context | {"held": evidence(request.user)})


@require_POST
@login_required
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    require_setup_link(secret)
    form = SignupForm(submitted(request))
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})

    user = make_first_staff(secret, lambda: form.save(request))
    login(request, user)
    messages.success(request, "Your staff account is ready.")
    if not settings.PASSWORDS:
        messages.warning(request, "Passwords are off. Connect an account now, to log in again.")
        return redirect("socialaccount_connections")
    return redirect("home")

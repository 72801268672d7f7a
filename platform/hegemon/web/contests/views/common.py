"""What the views of a contest share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from hegemon import access
from hegemon.accounts.models import User
from hegemon.contests import arrivals
from hegemon.contests.joining import verified_places
from hegemon.contests.models import Contest, Member
from hegemon.contests.previews import Consent, Unconfirmed
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import UnreadableFile
from hegemon.rankings.reranking import is_outdated
from hegemon.web.contests.forms import ConsentForm
from hegemon.web.shortcuts import UserRequest, login_required
from hegemon_kit.rules import GameError

View = Callable[..., HttpResponseBase]


def for_readers(view: View) -> View:
    """Gives the view the contest in place of its slug. A hidden one is treated as missing."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        if contest := access.contests(request.user).filter(slug=slug).first():
            return view(request, contest, **arguments)
        if request.user.is_anonymous:
            return redirect_to_login(request.get_full_path())
        raise Http404

    return guarded


def for_users(view: View) -> View:
    @wraps(view)
    def confirming(request: UserRequest, contest: Contest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, contest, **arguments)
        except Unconfirmed as stopped:
            return confirmation(request, request.user, contest, stopped)

    return login_required(for_readers(confirming))


def consent(request: HttpRequest) -> Consent:
    form = ConsentForm(request.POST)
    form.is_valid()  # a reason that is not valid counts as none, and is asked for again
    return Consent(form.cleaned_data.get("seen", ""), form.cleaned_data.get("correction", ""))


def confirmation(
    request: HttpRequest,
    user: User,
    contest: Contest,
    stopped: Unconfirmed,
    claimed: Member | None = None,
) -> HttpResponse:
    """Shows what a POST would change, in a form that sends the same POST again with consent."""
    preview, sent = stopped.preview, request.POST
    own_fields = {"csrfmiddlewaretoken", *ConsentForm.base_fields}
    context = {
        "contest": contest,
        "preview": preview
        if access.organises(user, contest)
        else preview.for_entrant(user, claimed),
        "fingerprint": preview.fingerprint,
        "fields": [
            (name, value) for name in sent if name not in own_fields for value in sent.getlist(name)
        ],
        "reason": sent.get("correction") or sent.get("reason", ""),
        "is_outdated": sent.get("seen", preview.fingerprint) != preview.fingerprint,
        "reason_errors": ConsentForm(sent).errors.get("correction"),
    }
    return render(request, "contests/confirm.html", context)


def for_organisers(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, contest: Contest, **arguments: Any) -> HttpResponseBase:
        if not access.organises(request.user, contest):
            raise PermissionDenied("This is for the contest's organisers.")
        return view(request, contest, **arguments)

    return never_cache(for_users(guarded))


def page(request: HttpRequest, contest: Contest, name: str, **context: Any) -> HttpResponse:
    """One of the pages under the contest's tabs."""
    own = contest.members.filter(user=request.user.pk).first() if request.user.pk else None
    context |= {
        "contest": contest,
        "is_organiser": access.organises(request.user, contest),
        "own_place": own,
    }
    if context["is_organiser"] and name in ("contest", "people", "member", "grades", "gradebook"):
        context["questions"] = arrivals.questions(contest)
        with suppress(GameError, UnreadableFile):  # these pages must open while the game is broken
            context["has_new_ranking"] = not contest.keeps_ranking and is_outdated(contest.ladder)
    if own and own.user and own.is_off_roster and not contest.concluded:
        context["listed_place"] = verified_places(own.user).filter(contest=contest).first()
    is_wrong = any(isinstance(each, BaseForm) and each.errors for each in context.values())
    return render(request, f"contests/{name}.html", context, status=400 if is_wrong else 200)


@contextmanager
def refusals_into(form: BaseForm) -> Iterator[None]:
    """Shows a refusal on the form, which keeps what was typed."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


def posted(request: HttpRequest, act: str) -> Any:
    """What to bind one of a page's several forms to: nothing, unless its button was pressed."""
    return request.POST if request.POST.get("act") == act else None

"""The pages and buttons of those who run a tournament."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.tournaments.state import tie_breaks
from hegemon import access
from hegemon.contests import finals
from hegemon.contests.models import Contest
from hegemon.lib.refusals import Refused
from hegemon.tournaments import announcing, controls, rulings
from hegemon.tournaments.models import Tournament
from hegemon.tournaments.progress import TournamentProgress
from hegemon.web.shortcuts import UserRequest, login_required, submitted

from . import views
from .forms import RulingForm, TournamentForm

CONTROLS = {
    control.__name__: control
    for control in (
        *(finals.start, controls.pause, controls.resume),
        *(controls.cancel, controls.retry, controls.withdraw),
    )
}


@login_required
def new(request: UserRequest) -> HttpResponse:
    form, refusal = _form(request), None
    if request.method == "POST" and form.is_valid():
        try:
            if form.contest and form.terms.is_final:
                return redirect(finals.ask(request.user, form.contest, form.terms) or form.contest)
            ladder = form.chosen_ladder
            return redirect(announcing.announce(request.user, ladder, form.field, form.terms))
        except Refused as error:
            refusal = error
    context = {"form": form, "contest": form.contest, "refusal": refusal}
    return render(request, "tournaments/new.html", context | _estimate(form))


@require_POST
@login_required
def estimate(request: UserRequest) -> HttpResponse:
    return render(request, "tournaments/_estimate.html", _estimate(_form(request)))


@require_POST
@login_required
def control(request: UserRequest, tournament_id: int, action: str) -> HttpResponse:
    tournament = _organised(request, tournament_id)
    try:
        CONTROLS[action](request.user, tournament)
    except Refused as refusal:  # as after a double click, or on a page that was out of date
        messages.warning(request, str(refusal))
        return redirect(tournament)
    if action == "withdraw":
        return redirect(tournament.ladder.contest or "tournaments")
    return redirect(tournament)


@require_POST
@login_required
def disqualify(request: UserRequest, tournament_id: int, version_id: int) -> HttpResponse:
    place = get_object_or_404(_organised(request, tournament_id).places, version=version_id)
    form = RulingForm(request.POST)
    if not form.is_valid():
        return views.entry(request, tournament_id, version_id, form)
    rulings.disqualify(request.user, place, form.cleaned_data["reason"])
    return redirect(place)


@require_POST
@login_required
def reinstate(request: UserRequest, tournament_id: int, version_id: int) -> HttpResponse:
    place = get_object_or_404(_organised(request, tournament_id).places, version=version_id)
    rulings.reinstate(request.user, place)
    return redirect(place)


def _form(request: UserRequest) -> TournamentForm:
    slug = request.GET.get("contest")
    contest = get_object_or_404(access.contests(request.user), slug=slug) if slug else None
    _require_organiser(request, contest)
    return TournamentForm(request.user, contest, submitted(request))


def _estimate(form: TournamentForm) -> dict[str, Any]:
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        return {"problem": f"{form[field].label}: {errors[0]}"}
    notes: dict[str, Any] = {"consequences": [], "ladder": form.chosen_ladder}
    if form.contest and form.terms.is_final:
        notes["consequences"] = finals.consequences(form.contest)
    try:
        proposal = announcing.propose(form.chosen_ladder, form.field, form.terms)
    except Refused as refusal:
        return notes | {"problem": "" if form.must_wait else str(refusal)}
    return notes | {
        "plan": proposal.plan,
        "progress": TournamentProgress(proposal),
        "left_out": form.field.left_out,
        "tie_breaks": tie_breaks(proposal.plan),
    }


def _organised(request: UserRequest, tournament_id: int) -> Tournament:
    tournament = get_object_or_404(access.tournaments(request.user), pk=tournament_id)
    _require_organiser(request, tournament.ladder.contest)
    return tournament


def _require_organiser(request: UserRequest, contest: Contest | None) -> None:
    if not access.organises(request.user, contest):
        who = f"the organisers of {contest}" if contest else "staff"
        raise PermissionDenied(f"Only {who} can run a tournament here.")

"""Making a contest, its settings, its course of events and its log."""

from copy import copy

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hegemon import access
from hegemon.contests import cloning, finals, new_ranking, rulings, setup
from hegemon.contests.models import Contest
from hegemon.rankings import reranking
from hegemon.web.contests.forms import NewContestForm, OrganiserForm, SettingsForm, default_terms
from hegemon.web.shortcuts import UserRequest, chosen_version, login_required, submitted

from .common import consent, for_organisers, page, posted, refusals_into

_ACTS_A_PAGE = 100


@login_required
def new(request: UserRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied("The site's staff make contests. Ask them to make one for you.")
    original = None
    if slug := request.GET.get("copy"):
        original = get_object_or_404(Contest, slug=slug)
    game = (original.ladder.game_version if original else chosen_version(request)).game.current
    usual = default_terms() | game.clock.to_json()
    initial = cloning.terms_like(original) if original else usual
    form = NewContestForm(submitted(request), request.FILES or None, initial=initial, game=game)
    if form.is_valid():
        with refusals_into(form):
            terms = {"openings": initial.get("openings"), **form.cleaned_data, "game": game.game_id}
            if original:
                contest, left_out = cloning.copy(request.user, original, terms["slug"], terms)
                for warning in left_out:
                    messages.warning(request, warning)
            else:
                contest = setup.create(request.user, terms["slug"], terms)
            messages.success(request, "The contest is created. Now add people.")
            return redirect("contest-people", contest.slug)
    context = {"form": form, "original": original}
    return render(request, "contests/new.html", context, status=400 if form.errors else 200)


@for_organisers
def settings(request: UserRequest, contest: Contest) -> HttpResponse:
    terms, game = setup.terms_of(contest), contest.ladder.game_version
    form = SettingsForm(posted(request, "save"), terms, game, request.FILES or None)
    if form.is_valid():
        with refusals_into(form):
            setup.change(request.user, contest, form.edits, consent(request))
            messages.success(request, "The settings are saved.")
            return redirect(contest)
    organiser_form = OrganiserForm(posted(request, "add-organiser"))
    if organiser_form.is_valid():
        with refusals_into(organiser_form):
            setup.add_organiser(request.user, contest, organiser_form.cleaned_data["username"])
            return redirect("contest-settings", contest.slug)
    return page(
        request,
        contest,
        "settings",
        form=form,
        organiser_form=organiser_form,
        may_rerank=reranking.is_outdated(contest.ladder),
        is_unused=setup.is_unused(contest),
        organisers=contest.organisers.order_by("username"),
    )


@for_organisers
def ranking(request: UserRequest, contest: Contest) -> HttpResponse:
    ladder = contest.ladder
    if posted(request, "change"):
        new_ranking.adopt(request.user, contest, consent(request))
        messages.success(request, "The contest has the new ranking.")
    elif posted(request, "keep"):
        new_ranking.decline(request.user, contest)
        messages.success(request, "The ranking stays. You can still change it under Settings.")
    elif reranking.is_outdated(ladder):
        now = {line.entry_id: line for line in access.standings(request.user, ladder)}
        lines = [(now.get(line.entry.pk), line) for line in reranking.preview(ladder)]
        new = copy(ladder)
        new.shape = ladder.declared_shape()
        return page(request, contest, "ranking", lines=lines, new=new)
    return redirect(contest)


@require_POST
@for_organisers
def remove_organiser(request: UserRequest, contest: Contest, user_id: int) -> HttpResponse:
    user = get_object_or_404(contest.organisers, pk=user_id)
    setup.remove_organiser(request.user, contest, user)
    messages.success(request, f"{user} no longer organises {contest}.")
    is_still_in = access.organises(request.user, contest)
    return redirect("contest-settings", contest.slug) if is_still_in else redirect("contests")


@require_POST
@for_organisers
def delete(request: UserRequest, contest: Contest) -> HttpResponse:
    setup.delete(contest)
    messages.success(request, f"{contest} is deleted.")
    return redirect("contests")


@require_POST
@for_organisers
def step(request: UserRequest, contest: Contest, name: str) -> HttpResponse:
    match name:
        case "freeze":
            setup.bring_forward(request.user, contest, "freezes")
            news = "The table is frozen for entrants. You still see it live."
        case "thaw":
            setup.change(request.user, contest, {"freezes": None})
            news = "The freeze is lifted."
        case "close":
            setup.bring_forward(request.user, contest, "deadline")
            news = "Uploads are closed, except for teams in which someone has an extension."
        case "conclude":
            rulings.conclude(request.user, contest, consent(request))
            news = "The contest is concluded."
        case "withdraw-final":
            finals.withdraw_request(request.user, contest)
            news = "The request for a final is withdrawn."
        case "adopt-final":
            finals.adopt(request.user, contest, consent(request))
            news = "The grades now take their ranks from the later final."
        case _:
            raise Http404
    messages.success(request, news)
    return redirect(contest)


@for_organisers
def log(request: UserRequest, contest: Contest) -> HttpResponse:
    acts, wanted = contest.acts.order_by("-pk"), request.GET.get("q", "").strip()[:200]
    found = acts.filter(what__icontains=wanted) | acts.filter(who__iexact=wanted)
    shown = Paginator(found, _ACTS_A_PAGE).get_page(request.GET.get("page"))
    return page(request, contest, "log", acts=shown, wanted=wanted)

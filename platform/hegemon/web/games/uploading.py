"""The pages on which staff upload a game, read its check, and open it."""

import json
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from hegemon.games.models import HostedGame
from hegemon.jobs import errands
from hegemon.lib.refusals import Refused
from hegemon.operations import game_uploads
from hegemon.operations.models import GameUpload
from hegemon.web.shortcuts import for_staff
from hegemon.web.viewer.data import viewer_data


class UploadForm(forms.Form):
    file = forms.FileField(
        label="The game", help_text="A zip of its folder, or a game.py by itself."
    )


@for_staff
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return redirect(game_uploads.receive(file := form.cleaned_data["file"], file.name))
        except Refused as refusal:
            form.add_error("file", str(refusal))
    earlier = GameUpload.objects.filter(outcome__isnull=True).defer("sample").order_by("-pk")
    return render(request, "games/upload.html", {"form": form, "earlier": earlier})


@for_staff
def uploaded(request: HttpRequest, number: int) -> HttpResponse:
    upload = get_object_or_404(GameUpload, pk=number)
    if request.method == "POST":
        if not upload.name:
            raise Refused("Only a game that has passed its check can be opened.")
        upload.keep_ratings = "keep_ratings" in request.POST
        upload.save(update_fields=["keep_ratings"])
        return redirect(upload)
    is_waiting, problem = False, ""
    try:
        if upload.keep_ratings is not None:
            name, *news = game_uploads.add.if_ready(number, {}, upload.keep_ratings, [])
            upload.delete()
            messages.success(request, news[0])
            return redirect("hosted-game", name)
        if not upload.report:
            _check.if_ready(number)
            upload.refresh_from_db()
    except errands.Unanswered as unanswered:
        is_waiting = not unanswered.wait(0)
    except Refused as refusal:
        GameUpload.objects.filter(pk=number).update(keep_ratings=None)
        problem = str(refusal)
    context = {
        "upload": upload,
        "is_waiting": is_waiting,
        "problem": problem,
        "hosted": HostedGame.objects.filter(name=upload.name).first(),
        "data": upload.sample and json.loads(upload.sample),
    }
    response = render(request, "games/uploaded.html", context)
    if is_waiting:
        response["Refresh"] = "2"
    return response


@errands.task(keep=timedelta(minutes=1))
def _check(number: int) -> None:
    upload = GameUpload.objects.get(pk=number)
    game_uploads.check(upload, lambda replay: json.dumps(viewer_data(replay)))

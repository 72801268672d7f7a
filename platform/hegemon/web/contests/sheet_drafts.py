"""A sheet between its upload and its use, while the organiser checks and corrects its columns.

It waits in the session, so the preview has an address of its own and a reload sends nothing again.
"""

import base64
import hashlib
import zlib

from django.db import transaction

from arena.courses.columns import Corrections, SheetLayout, read_layout
from arena.courses.rosters import Roster, roster_of
from arena.spreadsheets import InvalidTable
from hegemon.contests.models import Contest
from hegemon.web.shortcuts import UserRequest

from .sheet_forms import ColumnsForm, SheetForm


class SheetDraft:
    """Handles the form for the file and the form for the columns, whichever was sent."""

    def __init__(
        self, request: UserRequest, contest: Contest, purpose: str, form: type[SheetForm]
    ) -> None:
        self._request, self._contest, self._purpose = request, contest, purpose
        self.next_page = ""
        """Where the view must redirect to, if anywhere."""
        self.data, self.name = b"", ""
        self.layout: SheetLayout | None = None
        self.roster: Roster | None = None

        is_upload = request.method == "POST" and "act" not in request.POST
        upload = form(request.POST, request.FILES) if is_upload else form()
        self.context: dict[str, object] = {"form": upload}
        if upload.is_valid():
            self._receive(upload)
        elif not is_upload and "preview" in request.GET:
            self._resume()

    @property
    def digest(self) -> str:
        """Each form of the preview carries it, in case another tab replaces the file."""
        return hashlib.sha256(self.data).hexdigest()[:16]

    def _receive(self, form: SheetForm) -> None:
        data, encoding = form.content()
        try:
            self._read(data, encoding)
        except InvalidTable as error:
            form.add_error(None, f"The {self._purpose} cannot be read: {error}")
            return
        self._request.session[_key(self._purpose)] = {
            "contest": self._contest.pk,
            "name": getattr(form.cleaned_data["file"], "name", ""),
            "data": base64.b64encode(zlib.compress(data)).decode(),
            "encoding": encoding,
            "header_line": None,
        }
        self.next_page = f"{self._request.path}?preview"

    def _resume(self) -> None:
        draft = self._request.session.get(_key(self._purpose))
        if not draft or draft["contest"] != self._contest.pk:  # it is used, or replaced
            self.next_page = self._request.path
            return
        self.data, self.name = zlib.decompress(base64.b64decode(draft["data"])), draft["name"]
        sent = self._request.POST if self._request.POST.get("act") == "columns" else None
        try:
            self.layout = layout = self._read(self.data, draft["encoding"], draft["header_line"])
            form = ColumnsForm(sent, layout, self.digest)
            self.context["columns_form"] = form
            if form.is_valid():
                line = form.cleaned_data["header_line"]
                layout = self._read(self.data, draft["encoding"], line)
                changes = {at: new for at, new in form.changes.items() if layout.titles[at:]}
                corrections = {layout.key(at): new for at, new in changes.items()}
                self._read(self.data, draft["encoding"], line, corrections)
                self._remember(corrections)
                self._request.session[_key(self._purpose)] = draft | {"header_line": line}
                self.next_page = f"{self._request.path}?preview"
            else:
                self.roster = roster_of(layout)
        except InvalidTable as error:
            self.context["unreadable"] = f"The {self._purpose} cannot be read: {error}"

    def _read(
        self,
        data: bytes,
        encoding: str | None,
        header_line: int | None = None,
        corrections: dict[str, str] | None = None,
    ) -> SheetLayout:
        # Corrections serve for the organiser's next file, and for their next course.
        contests = self._request.user.organised_contests.order_by("pk").only("column_corrections")
        remembered: dict[str, str] = {}
        for contest in (*contests, self._contest):
            remembered |= contest.column_corrections
        return read_layout(data, encoding, {**remembered, **(corrections or {})}, header_line)

    @transaction.atomic
    def _remember(self, corrections: Corrections) -> None:
        contest = self._contest.lock()
        contest.column_corrections |= corrections
        contest.save(update_fields=["column_corrections"])


def forget_draft(request: UserRequest, purpose: str) -> None:
    request.session.pop(_key(purpose), None)


def _key(purpose: str) -> str:
    return f"draft of a {purpose}"

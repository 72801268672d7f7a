"""Giving the totals back in the lecturer's own gradebook."""

from django.http import HttpResponse
from django.shortcuts import redirect

from arena.courses import gradebooks as files
from arena.spreadsheets import InvalidTable
from hegemon.contests import gradebooks
from hegemon.contests.models import Contest
from hegemon.lib.http import as_download
from hegemon.web.contests.sheet_drafts import SheetDraft
from hegemon.web.contests.sheet_forms import GradebookForm, TargetForm
from hegemon.web.shortcuts import UserRequest

from .common import for_organisers, page


@for_organisers
def gradebook(request: UserRequest, contest: Contest) -> HttpResponse:
    draft, full = SheetDraft(request, contest, "gradebook", GradebookForm), contest.full_points()
    if draft.next_page:
        return redirect(draft.next_page)
    context = draft.context | {"full_points": full}
    if not (full and (layout := draft.layout) and draft.roster):
        return page(request, contest, "gradebook", **context)

    context["target_form"] = form = TargetForm(request.GET, layout, draft.digest, contest, full)
    if form.is_valid():
        target = form.target
        before = {line: files.cell(row, target.place) for line, row in layout.sheet.rows.items()}
        plan = gradebooks.plan(contest, draft.roster, form.out_of, before)
        grades = {row.line: row.grade for row in plan.rows if row.grade is not None}
        try:
            content = files.fill(draft.data, layout, target, grades)
        except InvalidTable as error:
            form.add_error(None, f"The gradebook cannot be filled in: {error}")
        else:
            if "download" in request.GET:
                return as_download(HttpResponse(content, "application/octet-stream"), draft.name)
            after = {line: files.written(grades[line], target.decimal_mark) for line in grades}
            context |= {
                "rows": [(row, before[row.line], after.get(row.line)) for row in plan.rows],
                "filled": len(grades),
                "overwritten": sum(
                    before[line] not in ("", "-")
                    and files.number(before[line]) != files.number(after[line])
                    for line in after
                ),
                "unmatched": [row for row in plan.rows if row.member is None],
                "absent": plan.absent,
                "notes": draft.roster.notes,
            }
    return page(request, contest, "gradebook", **context)

from django.urls import include, path

from hegemon.web.contests.views import (
    copies,
    downloads,
    gradebook,
    grading,
    joining,
    member,
    organising,
    overview,
    people,
    team,
)

_CONTEST = [
    path("", overview.contest, name="contest"),
    path("join/", joining.join, name="contest-join"),
    path("team/", team.team, name="contest-team"),
    path("team/entry/", team.choose_entry, {"version_id": None}, name="contest-latest-entry"),
    path("team/entry/<int:version_id>/", team.choose_entry, name="contest-entry"),
    path("team/join/<slug:code>/", team.join_team, name="contest-join-team"),
    path("team/leave/", team.leave_team, name="contest-leave-team"),
    path("settings/", organising.settings, name="contest-settings"),
    path(
        "organisers/<int:user_id>/remove/",
        organising.remove_organiser,
        name="contest-remove-organiser",
    ),
    path("delete/", organising.delete, name="contest-delete"),
    path("now/<slug:name>/", organising.step, name="contest-step"),
    path("log/", organising.log, name="contest-log"),
    path("people/", people.people, name="contest-people"),
    path("people/link/", people.set_invitation, name="contest-set-invitation"),
    path("people/invitations.csv", people.invitations, name="contest-invitations"),
    path("people/password-resets.csv", people.reset_links, name="contest-reset-links"),
    path("people/roster/", people.roster, name="contest-roster"),
    path("people/roster/import/", people.import_roster, name="contest-import-roster"),
    path("people/submissions/", downloads.new, name="contest-new-download"),
    path("people/submissions/<int:download_id>/", downloads.preview, name="contest-download"),
    path("people/<int:member_id>/", member.member, name="contest-member"),
    path("people/<int:member_id>/invite/", member.invite_again, name="contest-invite-again"),
    path("people/<int:member_id>/remove/", member.remove, name="contest-remove-member"),
    path("grades/", grading.grading, name="contest-grades"),
    path("grades/gradebook/", gradebook.gradebook, name="contest-gradebook"),
    path("grades/copies/", copies.copies, name="contest-copies"),
    path("grades/copies/<int:first>/<int:second>/", copies.pair, name="contest-copy-pair"),
    path("grades.xlsx", grading.workbook, name="contest-workbook"),
    path("grades.csv", grading.grade_sheet, name="contest-grade-sheet"),
    path("sources.zip", grading.sources, name="contest-sources"),
    path(
        "milestones/<int:milestone_id>/remove/",
        grading.remove_milestone,
        name="contest-remove-milestone",
    ),
]

urlpatterns = [
    path("contests/", overview.contests, name="contests"),
    path("contests/new/", organising.new, name="new-contest"),
    path("contests/<slug:slug>/", include(_CONTEST)),
    path("join/<slug:code>/", joining.open_invitation, name="contest-open-invitation"),
    path("invitation/<slug:code>/", joining.personal_invitation, name="contest-invitation"),
]

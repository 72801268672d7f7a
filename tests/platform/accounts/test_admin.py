from django.contrib import admin
from django.urls import reverse

from hegemon.challenges import running
from tests.platform.contests import course
from tests.platform.making import finished_match


def test_every_page_of_the_admin_opens(ladder, owner, staff, bot, greedy, browser_of, rf):
    finished_match(ladder, [bot.current, greedy.current], forfeiting=[0], log="hello")
    running.challenge(owner, bot.current, greedy.current, ladder, deals=1)
    course.new_contest(staff)
    request, paths = rf.get("/"), ["/admin/"]
    request.user = staff
    for model, pages in admin.site._registry.items():
        name, row = f"admin:{model._meta.app_label}_{model._meta.model_name}", model.objects.last()
        paths.append(reverse(f"{name}_changelist") + "?q=a")
        if pages.has_add_permission(request):
            paths.append(reverse(f"{name}_add"))
        if row is not None:
            paths.append(reverse(f"{name}_change", args=[row.pk]))

    browser = browser_of(staff)
    assert len(paths) > 20
    assert [path for path in paths if browser.get(path).status_code != 200] == []

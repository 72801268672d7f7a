from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from hegemon.accounts.deletion import delete_account
from hegemon.accounts.models import Team, User
from hegemon.accounts.secret_links import password_reset_path
from hegemon.lib.http import absolute_url


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    actions = ["show_reset_links"]
    fieldsets = [*(DjangoUserAdmin.fieldsets or ()), ("Profile", {"fields": ["about"]})]

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        with transaction.atomic():
            for user in queryset:
                delete_account(user)

    @admin.action(description="Show password-reset links", permissions=["change"])
    def show_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            self.message_user(
                request, f"{user}: {absolute_url(request, password_reset_path(user))}"
            )


@admin.register(Team)
class TeamAdmin(admin.ModelAdmin[Team]):
    search_fields = ["name"]
    autocomplete_fields = ["members", "person"]

    # A contest's team is changed on the contest's own pages, which warn first and log it.
    def has_change_permission(self, request: HttpRequest, obj: Team | None = None) -> bool:
        return not hasattr(obj, "registration") and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Team | None = None) -> bool:
        return not hasattr(obj, "registration") and super().has_delete_permission(request, obj)

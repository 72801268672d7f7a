from typing import Any

from allauth.account import forms as allauth
from allauth.core import context
from allauth.socialaccount import forms as provider_forms
from django import forms
from django.contrib import messages

from arena.text import counted, printable
from hegemon.accounts.models import User
from hegemon.lib.refusals import limit_rate

MAX_TOKENS = 20
_TRIES_A_MINUTE = 5


class _Plain(forms.Form):
    """Words django-allauth's forms as the rest of the site's are."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for field in self.fields.values():
            field.label = str(field.label).capitalize()
            field.widget.attrs.pop("placeholder", None)  # it only repeats the label


class LoginForm(_Plain, allauth.LoginForm):  # type: ignore[misc]
    pass


class SignupForm(_Plain, allauth.SignupForm):  # type: ignore[misc]
    pass


class ProviderSignupForm(_Plain, provider_forms.SignupForm):  # type: ignore[misc]
    pass


class _NewPassword(_Plain):
    """Tokens outlive a password, so whoever changes it is told so, and may end them."""

    user: User | None

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.user and (count := self.user.tokens.count()):
            self.fields["revoke_tokens"] = forms.BooleanField(
                required=False,
                label=f"Also revoke my {counted(count, 'API token')}",
                help_text="A token keeps working after the password changes. "
                "Revoke yours if someone else may have used your account.",
            )

    def save(self) -> None:
        super().save()  # type: ignore[misc]
        if self.user and "revoke_tokens" in self.fields:
            tokens = counted(self.user.tokens.count(), "API token")
            if self.cleaned_data["revoke_tokens"]:
                self.user.tokens.all().delete()
                messages.success(context.request, f"Revoked {tokens}.")
            else:
                messages.warning(
                    context.request,
                    f"You still have {tokens}. A token works until you revoke it in your account.",
                )


class ChangePasswordForm(_NewPassword, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass


class SetPasswordForm(_NewPassword, allauth.SetPasswordForm):  # type: ignore[misc]
    pass


class ResetPasswordKeyForm(_NewPassword, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    pass


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["about"]
        labels = {"about": "About you"}
        help_texts = {"about": "Anyone can read it on your profile."}
        widgets = {"about": forms.Textarea({"rows": 3})}

    def clean_about(self) -> str:
        return printable(self.cleaned_data["about"])


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, label="What it is for", initial="command line")

    def __init__(self, user: User, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._user = user

    def clean(self) -> None:
        if self._user.tokens.count() >= MAX_TOKENS:
            raise forms.ValidationError(f"The limit is {MAX_TOKENS} tokens. Revoke one first.")


class DeletionForm(forms.Form):
    """Asks for the password, or for the name of an account that has none."""

    def __init__(self, user: User, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._user = user
        if user.has_usable_password():
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            field = forms.CharField(label="Your password", strip=False, widget=widget)
        else:
            field = forms.CharField(label="Your username")
        self.fields["proof"] = field

    def clean_proof(self) -> None:
        user, proof = self._user, self.cleaned_data["proof"]
        limit_rate("attempt", user.pk, _TRIES_A_MINUTE, 60)
        if not (user.check_password(proof) if user.has_usable_password() else proof == str(user)):
            raise forms.ValidationError("That does not match. Nothing has been deleted.")

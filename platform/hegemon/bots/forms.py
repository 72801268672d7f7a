from django import forms

from hegemon.ladders.models import Ladder

from .models import NAME_LENGTH


class LaddersForm(forms.Form):
    ladders = forms.ModelMultipleChoiceField(
        Ladder.objects.open(), widget=forms.CheckboxSelectMultiple, required=False
    )


class UploadForm(LaddersForm):
    name = forms.CharField(
        max_length=NAME_LENGTH, help_text="The name of one of your bots gives it a new version."
    )
    # An empty file gets a better message from unpacking than from the form.
    file = forms.FileField(
        allow_empty_file=True, help_text="A source file, or a zip or tar archive."
    )

    field_order = ["name", "file", "ladders"]

from typing import Any

from django.apps import apps

from .models import Job, JobQuerySet


def every_kind() -> dict[str, JobQuerySet[Any]]:
    """All jobs, by the name of their kind: "check", "match" and so on."""
    kinds = (model for model in apps.get_models() if issubclass(model, Job))
    return {str(kind._meta.model_name): JobQuerySet(kind) for kind in kinds}

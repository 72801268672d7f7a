from django import template

register = template.Library()


@register.filter
def fine_percent(share: float | None) -> str:
    """To a tenth: neighbours in a table are often less than a whole percent apart."""
    return "" if share is None else f"{share:.1%}"

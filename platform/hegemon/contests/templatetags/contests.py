from django import template
from django.utils.html import format_html_join

from hegemon.contests.times import SPELLED, unspelled
from hegemon.pages.templatetags.pieces import time

register = template.Library()


@register.filter
def with_times(text: str) -> str:
    """The text, with each spelled moment shown in the reader's zone."""
    parts = (time(moment) if (moment := unspelled(part)) else part for part in SPELLED.split(text))
    return format_html_join("", "{}", ((part,) for part in parts))

from django import template

from hegemon.tournaments.models import Tournament
from hegemon.web.tournaments.cross_tables import Span
from hegemon_kit import statistics

register = template.Library()


@register.filter
def figure_in(score: float | None, tournament: Tournament) -> str:
    return tournament.figure(score)


@register.filter
def in_figures(score: float | None) -> str:
    return "" if score is None else statistics.in_figures(score)


@register.filter
def tick_in(score: float, tournament: Tournament) -> str:
    return tournament.figure(score).replace(".0%", "%")


@register.filter
def along(score: float, scale: Span) -> str:
    return f"{scale.share(score):.1%}"

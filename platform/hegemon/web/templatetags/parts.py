"""The small pieces that pages share. Every template has them, without `{% load %}`."""

import html
import re
from datetime import UTC, datetime
from urllib.parse import quote

from django import template
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import conditional_escape, escape, format_html
from django.utils.safestring import mark_safe

from arena import text
from arena.models.accounts import in_dollars
from hegemon.contests.models import STAND_IN_NAME, Contest, Member
from hegemon.lib import markdown
from hegemon.lib.times import replace_times
from hegemon.web.viewer.assets import LIVE_SCRIPTS, SCRIPTS, SYMBOLS, game_assets

from .hosted_games import game_query

register = template.Library()
register.filter("dollars", in_dollars)
register.filter("markdown", markdown.render)
register.filter("highlight", markdown.highlight)


@register.simple_tag
def icon(name: str, kind: str = "icon") -> str:
    """One of the viewer's symbols. It is decoration: say in words what it means."""
    return format_html(
        '<svg class="{}" aria-hidden="true"><use href="{}#{}"/></svg>', kind, static(SYMBOLS), name
    )


@register.simple_tag
def symbol(name: str, kind: str = "icon", count: int = 1) -> str:
    """One of a game's own symbols, on a page that has its `game_style`."""
    one = format_html('<svg class="{}" aria-hidden="true"><use href="#{}"/></svg>', kind, name)
    return mark_safe(one * count)


@register.simple_tag(takes_context=True)
def game_style(context: template.Context, game: str) -> str:
    if context["request"].htmx:  # the page has it already, and would refuse a new nonce
        return ""
    _, style, symbols = game_assets(game)
    page = '<style nonce="{}">{}</style><div hidden>{}</div>'
    return style + symbols and format_html(page, _nonce(context), *map(mark_safe, (style, symbols)))


@register.simple_tag(takes_context=True)
def viewer_scripts(context: template.Context, game: str, live: bool = False) -> str:
    names = LIVE_SCRIPTS if live else SCRIPTS
    tags = [format_html('<script src="{}"></script>', static(name)) for name in names]
    if own := game_assets(game).script:
        tags.insert(
            -1, format_html('<script nonce="{}">{}</script>', _nonce(context), mark_safe(own))
        )
    return mark_safe("".join(tags))


def _nonce(context: template.Context) -> str:
    return str(context["request"].csp_nonce)


@register.simple_block_tag
def snippet(content: str, element_id: str, language: str) -> str:
    """The code up to `{% endsnippet %}`, with a button that copies it."""
    context = {"id": element_id, "code": html.unescape(content.strip()), "language": language}
    return render_to_string("parts/code.html", context)


@register.simple_tag(takes_context=True)
def section(context: template.Context, route: str, label: str) -> str:
    """A link of the main navigation."""
    path = reverse(route)
    here = getattr(context.get("request"), "path", "")
    # Everyone's bots lie below the path of one's own.
    is_current = here == path if route == "my-bots" else here.startswith(path)
    path += game_query(context)
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', path, "page" if is_current else "false", label
    )


@register.simple_tag(takes_context=True)
def url_and_back(context: template.Context, route: str) -> str:
    """The address of the log-in or sign-up page, which then returns to this page."""
    request, back = context.get("request"), None
    if request and request.path.startswith("/accounts/"):
        back = request.GET.get("next")
    elif request and request.method == "GET" and request.path != reverse("home"):
        back = request.get_full_path()
    return reverse(route) + (f"?next={quote(back)}" if back else "")


@register.simple_tag
def time(moment: datetime, style: str = "full") -> str:
    """In UTC, until site.js puts it in the reader's zone, or as a distance if `style` is "ago"."""
    moment = moment.astimezone(UTC)
    return format_html(
        '<time datetime="{}" data-style="{}">{}</time>',
        moment.isoformat(timespec="seconds"),
        style,
        f"{moment.day} {moment:%b %Y, %H:%M} UTC",
    )


@register.simple_tag
def live(element_id: str, seconds: int, while_: object = True) -> str:
    """Attributes that make an element refresh itself from a new copy of the page.

    It stops once it arrives with a false `while_`.
    """
    if not while_:
        return format_html('id="{}"', element_id)
    return format_html(
        'id="{0}" data-live hx-get="" hx-trigger="every {1}s" hx-select="#{0}" '
        'hx-swap="outerHTML" hx-sync="this:drop" hx-disinherit="*"',
        element_id,
        seconds,
    )


@register.filter
def with_code(message: object) -> str:
    """For a message that a terminal shows too, and that has its commands in backticks."""
    return mark_safe(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(message)))


@register.filter
def with_times(message: str) -> str:
    """With each spelled moment in the reader's zone."""
    return mark_safe(replace_times(conditional_escape(message), time))


@register.filter
def percent(share: float | None) -> str:
    if not isinstance(share, int | float):
        return "\N{EN DASH}"
    # Rounding must not turn "seldom" into "never".
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


@register.filter
def signed(number: float) -> str:
    return f"{round(number):+}".replace("-", "\N{MINUS SIGN}") if round(number) else "0"


@register.filter
def counted(number: int, noun: str) -> str:
    return text.counted(number, noun)


@register.filter
def roster_names(text: str, request: HttpRequest) -> str:
    """A team with no account has a number for a name. Only its organisers see who that is."""
    if not STAND_IN_NAME.search(text):
        return text
    if "roster_names" not in vars(request):  # a table asks for every row
        own = Member.objects.filter(contest__in=Contest.objects.organised_by(request.user))
        alone = own.filter(user=None).exclude(registration=None).only("name")
        vars(request)["roster_names"] = {each.stand_in_name: each.name for each in alone}
    names = vars(request)["roster_names"]
    return STAND_IN_NAME.sub(lambda found: names.get(found[0]) or found[0], text)


@register.filter
def fine_percent(share: float | None) -> str:
    """To a tenth: neighbours in a table are often less than a whole percent apart."""
    return "" if share is None else f"{share:.1%}"

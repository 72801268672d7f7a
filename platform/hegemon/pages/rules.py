"""Puts pictures into docs/rules.md, where it says `<!-- figure: NAME -->`."""

import re

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from engine.civ.cards import NAMES, TABLES
from engine.civ.scoring import majorities

from .templatetags.pieces import cards

_FIGURE = re.compile(r"<p>&lt;!-- figure: ([\w-]+) --&gt;</p>")
_DOMAIN_CELL = re.compile(f"<tr>\n<td>({'|'.join(NAMES)})</td>", re.IGNORECASE)
TIED_AREAS = ((4, 1, 3, 2, 2, 1), (2, 3, 0, 5, 2, 1))


def illustrated(html: SafeString) -> SafeString:
    held = majorities(TIED_AREAS)
    context = {
        "domains": NAMES,
        "table": TABLES[2],
        "climb": range(1, TABLES[2].hegemony + 1),
        "tied_areas": [
            [(count, domain in held[seat]) for domain, count in enumerate(area)]
            for seat, area in enumerate(TIED_AREAS)
        ],
    }

    def figure(found: re.Match[str]) -> str:
        return render_to_string(f"pages/figures/{found[1]}.html", context)

    def with_card(found: re.Match[str]) -> str:
        card = cards(found[1].lower())
        return f'<tr><th scope="row"><span class="domain">{card} {found[1]}</span></th>'

    return mark_safe(_FIGURE.sub(figure, _DOMAIN_CELL.sub(with_card, html)))

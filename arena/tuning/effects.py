"""How the result changes with each parameter, while the others keep their best values."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np

from arena.bundles.parameters import Parameter
from hegemon_kit.rules import Json
from hegemon_kit.statistics import Z_95, in_figures
from hegemon_kit.values import as_text

from .search import Search
from .surface import Array, place_of, value_at

_POINTS = 25
_BARS = "▁▂▃▄▅▆▇█"
_LEFT, _WIDTH, _HEIGHT, _ROW = 80, 440, 110, 180


class Effect(NamedTuple):
    name: str
    parameter: Parameter
    values: list[Any]
    means: Array
    margins: Array


def effects_at(search: Search, best: Json) -> list[Effect]:
    effects = []
    for name, parameter in search.parameters.items():
        values = _across(parameter)
        means, deviations = search.surface.at([best | {name: value} for value in values])
        effects.append(Effect(name, parameter, values, means, Z_95 * deviations))
    return effects


def _across(parameter: Parameter) -> list[Any]:
    if parameter.alternatives:
        return list(parameter.alternatives)
    return list(dict.fromkeys(value_at(parameter, at / (_POINTS - 1)) for at in range(_POINTS)))


def as_lines(effects: Sequence[Effect]) -> list[str]:
    """All on one scale, so a parameter that hardly matters looks flat."""
    every = np.concatenate([effect.means for effect in effects])
    low, span, width = every.min(), np.ptp(every) or 1, max(len(e.name) for e in effects)
    lines = []
    for name, parameter, values, means, _ in effects:
        bars = [_BARS[round((mean - low) / span * (len(_BARS) - 1))] for mean in means]
        if parameter.alternatives:
            shown = "  ".join(map("{} {}".format, map(as_text, values), bars))
        else:
            shown = f"{parameter.min} {''.join(bars)} {parameter.max}"
        lines.append(f"  {name:{width}}  {shown}")
    return lines


def as_svg(effects: Sequence[Effect], old: Json, best: Json, measure: str) -> str:
    low = min((effect.means - effect.margins).min() for effect in effects)
    high = max((effect.means + effect.margins).max() for effect in effects)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'

    def chart(name: str, parameter: Parameter, values: list[Any], *curve: Array) -> str:
        def points(results: Array) -> list[str]:
            ys = _HEIGHT * (high - results) / (high - low or 1)
            xs = (_WIDTH * place_of(parameter, value) for value in values)
            return list(map("{:.1f},{:.1f}".format, xs, ys))

        means, margins = curve
        band = " ".join(points(means + margins) + points(means - margins)[::-1])
        labelled = parameter.alternatives or (parameter.min, parameter.max)
        marks = (old[name], 'stroke="#777" stroke-dasharray="4"'), (best[name], 'stroke="#c2410c"')
        return "".join(
            [
                text(0, -8, f"{name}: was {as_text(old[name])}, best {as_text(best[name])}"),
                f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="none" stroke="#ccc"/>',
                f'<polygon points="{band}" fill="#dbe7f7"/>',
                f'<polyline points="{" ".join(points(means))}" fill="none" stroke="#1d4f91"/>',
                *(
                    f'<path d="M{_WIDTH * place_of(parameter, value):.1f} 0v{_HEIGHT}" {style}/>'
                    for value, style in marks
                ),
                *(
                    text(
                        _WIDTH * place_of(parameter, value), _HEIGHT + 16, as_text(value), "middle"
                    )
                    for value in labelled
                ),
                text(-6, 10, in_figures(high), "end"),
                text(-6, _HEIGHT, in_figures(low), "end"),
            ]
        )

    charts = (
        f'<g transform="translate({_LEFT} {80 + row * _ROW})">{chart(*effect)}</g>'
        for row, effect in enumerate(effects)
    )
    width, height = _WIDTH + 2 * _LEFT, 60 + _ROW * len(effects)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>'
        f"{text(_LEFT, 22, f'{measure}. Higher is better.')}"
        f"{text(_LEFT, 40, 'An estimate and its 95% band, with the others at their best.')}"
        f"{''.join(charts)}</svg>\n"
    )

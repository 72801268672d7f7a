"""A game tells a move as "calls the bid". Advice and buttons say "call the bid"."""

import re

_IRREGULAR_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
# After "and", only a list can tell a verb from a plural.
_SECOND_VERB = re.compile(
    r"(?<= and )(captures|copies|discards|draws|ends|gains|gets|gives|hatches|keeps|loses|moves"
    r"|passes|pays|plays|rolls|scores|takes|wins)\b"
)


def with_plain_verbs(deed: str) -> str:
    deed = re.sub(r"^[a-z]+\b", _plain_verb, deed)
    return _SECOND_VERB.sub(_plain_verb, deed)


def _plain_verb(found: re.Match[str]) -> str:
    verb = re.sub(r"(?<=..)ies$", "y", _IRREGULAR_VERBS.get(found[0], found[0]))
    return re.sub(r"(?:(?<=ss|sh|ch|zz)e|(?<=[xo])e|(?<!s))s$", "", verb)

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from . import replay_promises, reply_promises

seeded = settings(max_examples=150, suppress_health_check=list(HealthCheck))
keys = st.sampled_from(["ready", "action", "id"]) | st.text(max_size=3)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@st.composite
def damaged(draw, originals):
    original = draw(st.sampled_from(originals))
    start = draw(st.integers(0, len(original)))
    patch, removed = draw(st.binary(max_size=8)), draw(st.integers(0, 8))
    return original[:start] + patch + original[start + removed :]


@seeded
@given(damaged(reply_promises.SEEDS) | values.map(lambda value: json.dumps(value).encode()))
def test_any_line_is_an_answer_or_stray_output(line):
    reply_promises.check(line)


@seeded
@given(damaged(replay_promises.SEEDS))
def test_a_damaged_replay_is_read_or_refused(data):
    replay_promises.check(data)


@seeded
@given(st.binary(min_size=3, max_size=12))
def test_an_edited_replay_is_read_or_refused(edits):
    replay_promises.check(replay_promises.EDIT + edits)

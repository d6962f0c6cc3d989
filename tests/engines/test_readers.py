"""Arbitrary input to the readers of replies and baselines: a result or a clear error, no more."""

import json
from contextlib import suppress

import msgspec
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TINY, grades_on, states_baseline

from bidcheck.checks.baselines.states import LABELS
from bidcheck.checks.engines.protocol import Request, joined, read_hello, read_response
from bidcheck.checks.engines.values import shown, values_of
from bidcheck.checks.model.errors import EngineFailure, Refusal
from bidcheck.checks.truth import runs
from bidcheck.solvers.rules import Rules

many = settings(max_examples=5 * settings().max_examples)
text = st.text(st.characters(), max_size=8)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | text | st.integers(-2, 9)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=2),
    max_leaves=4,
)
pairs = st.lists(values, min_size=2, max_size=2)


def damaged(documents):
    """JSON of about the right shape, whole or with a piece replaced, or any bytes at all."""
    whole = documents.map(lambda document: json.dumps(document).encode())
    edits = st.tuples(whole, st.integers(0, 200), st.integers(0, 200), st.binary(max_size=3))
    return whole | edits.map(lambda e: e[0][: e[1]] + e[3] + e[0][e[1] + e[2] :]) | st.binary()


replies = st.fixed_dictionaries(
    {"id": st.just(1), "bids": pairs, "squares": pairs, "outcomes": pairs},
    optional={"spend": pairs | values, "price": values, "error": values, "failed": values},
)


@many
@given(damaged(replies), st.sampled_from(["play", "outcome", "price"]))
def test_a_reply(line, op):
    request = Request(op, "...", "X", 0, *() if op == "price" else ([0, 1], [1, 0]))
    with suppress(EngineFailure):
        reply = read_response(line, 1, request)
        for name, column in (
            reply if reply.columns else joined(op, reply.error, [reply] * request.size)
        ).columns.items():
            said = values_of(column.text)
            assert len(column.codes) == len(said) == request.size
            msgspec.json.encode(list(map(shown, said)))
            for code, value in zip(column.codes.tolist(), said, strict=True):
                if name in ("bids", "squares") and 0 <= code <= 16_384:
                    assert code == value and type(value) in (int, float)


@many
@given(
    damaged(
        st.dictionaries(
            st.sampled_from(["protocol", "name", "ops", "rules", "error"]), values | st.just(1)
        )
    )
)
def test_a_greeting(line):
    with suppress(EngineFailure):
        assert read_hello(line).protocol == 1


RULES = Rules(pot=8, rows=1, columns=3)
spans = st.from_regex(r"[0-9](-[0-9])?( [0-9]{1,2})?", fullmatch=True) | values
labels = st.sampled_from([label for by_op in LABELS.values() for label in by_op]) | text
baselines = st.fixed_dictionaries(
    {
        "schema": st.just(1) | values,
        "rules": st.just(msgspec.to_builtins(RULES)),
        "opening": st.dictionaries(st.sampled_from(["X", "O", "Z"]), spans, max_size=1),
        "findings": st.dictionaries(
            st.just("X.. O") | text, st.dictionaries(labels, spans, max_size=2), max_size=1
        ),
    }
)


@many
@given(damaged(baselines))
def test_a_baseline(folder, solved, data):
    (folder / "b.json").write_bytes(data)
    with suppress(Refusal):
        baseline = states_baseline("b.json", solved(pot=8, rows=1, columns=3), **TINY)
        assert all(grades_on(baseline, op, "O", "X..").max() <= 6 for op in LABELS)
        assert len(baseline.starts("X")[0]) == 9
    assert (folder / "b.json").read_bytes() == data


@given(st.lists(st.booleans()))
def test_runs_are_read_as_they_were_spelt(flags):
    assert runs.mask_of(runs.spell(np.array(flags, bool)), len(flags)).tolist() == flags

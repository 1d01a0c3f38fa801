"""The quantity and selector parsers take anything."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st

from qlint.core.unknown import Unknown
from qlint.kube.quantities import format_quantity, parse_quantity
from qlint.kube.selectors import matches, parse_node_terms, parse_selector

ROUNDS = settings(max_examples=int(os.environ.get("QLINT_FUZZ_ROUNDS", "150")))
WORDS = st.sampled_from(
    ["In", "NotIn", "Gt", "Lt", "Exists", "DoesNotExist", "a", "1", "-" + "9" * 30, "${X}"]
)
TEXTS = WORDS | st.text(max_size=4)
ANYTHING = st.none() | st.booleans() | st.integers() | TEXTS | st.lists(st.none() | TEXTS, max_size=2)
LABELS = st.dictionaries(TEXTS, TEXTS, max_size=3)
EXPRESSIONS = st.lists(
    st.fixed_dictionaries({}, optional={"key": ANYTHING, "operator": ANYTHING, "values": ANYTHING})
    | ANYTHING,
    max_size=3,
)


@ROUNDS
@given(st.text("0123456789.+-eEinumkKMGTP ${}²\n", max_size=12) | st.floats() | ANYTHING)
def test_a_quantity_is_exact_unknown_or_none(written):
    amount = parse_quantity(written)

    if isinstance(amount, int) and len(shown := format_quantity(amount, "memory")) <= 100:
        assert parse_quantity(shown) == amount
    else:
        assert isinstance(amount, int | Unknown | None)


@ROUNDS
@given(LABELS | ANYTHING, EXPRESSIONS | ANYTHING, LABELS)
def test_a_selector_answers_yes_no_or_unknown(match_labels, expressions, labels):
    written = {"matchLabels": match_labels, "matchExpressions": expressions}
    (term,) = parse_node_terms({"nodeSelectorTerms": [written]}, ())

    for selector in (parse_selector(written, ()), term.expressions):
        assert isinstance(matches(selector, labels), bool | Unknown)
        assert all(str(requirement) or not requirement.key for requirement in selector)

"""Importing a build gives its policy back, and importing anything gives nothing looser."""

import json

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from clawc.model.gateway.documents import Document, Documents
from clawc.openclaw.emit.documents import emit
from clawc.releases.catalog import RELEASES
from tests.policies import resolved
from tests.random_policies import policy_texts
from tests.workflows.importer.importing import import_documents

SEEDED = settings(
    max_examples=8,
    phases=[Phase.generate],
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
GONE = object()
ODD_VALUES = (GONE, GONE, None, True, False, 7, "", "*", "${X}", "a b\n", [], ["*"], ["?"], {})


def kept_whole(text):
    """Less the two things that import tightens on purpose, each with a test of its own."""
    exact = text.replace('"^-l( -a)?$"', '"^-l(?! -R)"')
    return exact.replace("fallback full", "fallback allowlist")


@pytest.mark.parametrize("target", RELEASES)
@SEEDED
@given(data=st.data())
def test_the_build_of_a_policy_imports_as_the_same(target, data):
    documents = emit(resolved(kept_whole(data.draw(policy_texts([target])))))
    result = import_documents(documents, keep_arguments=True)
    assert (result.diff, result.said) == ("same", "")


def slots(value):
    for name in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, name
        if isinstance(value[name], dict | list):
            yield from slots(value[name])


def damaged(document, random):
    data = json.loads(json.dumps(document.data))
    for _ in range(random.randint(1, 4)):
        holder, name = random.choice(list(slots(data)) or [({"x": 0}, "x")])
        value = random.choice(ODD_VALUES)
        if value is GONE:
            del holder[name]
        else:
            holder[name] = json.loads(json.dumps(value))
    return Document(document.name, data)


@settings(SEEDED, max_examples=12)
@given(text=policy_texts(), random=st.randoms(use_true_random=False))
def test_damaged_documents_import_as_nothing_looser(text, random):
    built = emit(resolved(text))
    documents = Documents(
        damaged(built.config, random), damaged(built.gateway, random), built.nodes
    )
    result = import_documents(documents)
    assert result.adoption.verdict in ("same", "tighter")
    if result.diff not in ("same", "tighter"):
        assert "`diff`" in result.said

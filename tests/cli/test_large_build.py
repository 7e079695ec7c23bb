import pytest

from clawc import api, limits
from tests.program import clawc


@pytest.mark.parametrize(("excess", "warnings"), [(0, 0), (1, 1)])
def test_a_build_says_when_clawc_would_not_read_it_back(tmp_path, monkeypatch, excess, warnings):
    policy = tmp_path / "big.clawpolicy"
    policy.write_text(f"agent a: big\nlevel big {{ exec ask; allow /usr/bin/df {'y' * 9_000} }}")
    size = len(api.build(policy).files["approvals/gateway.json"])
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", size - excess)
    status, _, said = clawc("build", policy, "-o", tmp_path / "build")
    assert (status, said.count("[too-large]: approvals/gateway.json is larger")) == (0, warnings)

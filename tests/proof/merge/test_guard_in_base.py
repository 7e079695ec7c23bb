"""The guard shares `plugins`, `secrets` and `gateway.remote` with the user."""

import pytest

from clawc.releases.catalog import RELEASES
from tests.proof.merge.test_merging import READER, config, refusal

GUARDED = 'agent main extends observer { exec allowlist; tools web_fetch; web "example.org" }'
PROVIDER = "clawc-guard-must-be-intact"
ALLOWING = '\ngateway { set plugins.allow = ["telegram"] }'
OWN_REMOTE = {"url": "wss://gw.example.org", "password": "own"}


@pytest.mark.parametrize("target", RELEASES)
@pytest.mark.parametrize("remote", [{}, {"remote": OWN_REMOTE}], ids=["local", "remote"])
def test_the_guard_comes_and_goes_without_a_trace(target, remote):
    base = {"plugins": {"allow": ["telegram"]}, "gateway": {"port": 19000, **remote}}
    before = config(READER + ALLOWING, base, target)
    guarded = config(GUARDED + ALLOWING, before, target)
    assert guarded["plugins"]["allow"] == ["telegram", "clawc-guard"]
    assert config(GUARDED + ALLOWING, guarded, target) == guarded
    assert config(READER + ALLOWING, guarded, target) == before


def test_the_interlock_names_the_gateways_own_port():
    remote = config(GUARDED, {"gateway": {"port": 19000}})["gateway"]["remote"]
    assert (remote["url"], remote["password"]["provider"]) == ("ws://127.0.0.1:19000", PROVIDER)


def test_a_users_own_remote_stays():
    remote = config(GUARDED, {"gateway": {"remote": OWN_REMOTE}})["gateway"]["remote"]
    assert (remote.pop("token")["provider"], remote) == (PROVIDER, OWN_REMOTE)


def test_a_users_tunnel_on_loopback_outlasts_a_second_merge_and_the_guard():
    tunnel = {"url": "ws://127.0.0.1:28789"}
    guarded = config(GUARDED, {"gateway": {"remote": tunnel}})
    assert config(GUARDED, guarded) == guarded
    assert config(READER, guarded)["gateway"]["remote"] == tunnel


def test_the_interlock_keeps_the_path_of_another_state_folder():
    moved = config(GUARDED, {})
    command = "/data/extensions/clawc-guard/interlock.mjs"
    moved["secrets"]["providers"][PROVIDER]["command"] = command
    assert config(GUARDED, moved)["secrets"]["providers"][PROVIDER]["command"] == command


def test_a_guard_that_was_switched_off_comes_back():
    broken = config(GUARDED, {})
    broken["plugins"]["entries"]["clawc-guard"]["enabled"] = False
    broken["plugins"] |= {"enabled": False, "deny": ["clawc-guard"]}
    assert config(GUARDED, broken)["plugins"] == config(GUARDED, {})["plugins"]


def test_the_policys_own_list_of_plugins_gets_the_guard_back():
    broken = config(GUARDED + ALLOWING, {})
    broken["plugins"]["allow"] = ["telegram"]
    assert config(GUARDED + ALLOWING, broken)["plugins"]["allow"] == ["telegram", "clawc-guard"]


def test_a_fetch_provider_that_would_follow_redirects_is_refused():
    base = {"tools": {"web": {"fetch": {"provider": "firecrawl"}}}}
    assert refusal(GUARDED, base) == ("kept-key-widens", "tools.web.fetch.provider")

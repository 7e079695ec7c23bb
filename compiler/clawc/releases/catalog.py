"""The release lines that clawc can target, newest first."""

from collections.abc import Mapping

from clawc.releases import line_2026_7, line_2026_9
from clawc.releases.release import Release

RELEASES: Mapping[str, Release] = {
    release.name: release for release in (line_2026_9.RELEASE, line_2026_7.RELEASE)
}
DEFAULT_TARGET = line_2026_9.RELEASE.name

"""The policies that the project ships."""

from pathlib import Path

_ROOT = Path(__file__).parents[2]

EXAMPLES = {
    path.stem: path
    for path in sorted((_ROOT / "examples").rglob("*.clawpolicy"))
    if "\nagent " in path.read_text(encoding="utf-8")
}
SAMPLE = _ROOT / "tests/sample.clawpolicy"

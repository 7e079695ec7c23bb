"""Renders any result in any format."""

from clawc.workflows.formats.annotations import annotations
from clawc.workflows.formats.change_text import comparison_text
from clawc.workflows.formats.json_data import printed_json, result_data
from clawc.workflows.formats.markdown import markdown
from clawc.workflows.formats.results import Comparison, Format, Locate, Result, as_named
from clawc.workflows.formats.sarif import sarif_log
from clawc.workflows.formats.terminal import Palette, diagnostics_text


def render(
    result: Result, output_format: Format, palette: Palette = Palette(), locate: Locate = as_named
) -> str:
    match output_format:
        case Format.TEXT if isinstance(result, Comparison):
            return comparison_text(result, palette)
        case Format.TEXT:
            return diagnostics_text(result.diagnostics, palette)
        case Format.JSON:
            return printed_json(result_data(result))
        case Format.MARKDOWN:
            return markdown(result)
        case Format.GITHUB:
            return annotations(result, locate)
        case Format.SARIF:
            return printed_json(sarif_log(result, locate))

"""A comparison of planners as files: CSV, Markdown, LaTeX, plots and OMPL's logs."""

from planners.bench.outputs.names import REPORT_FILE
from planners.bench.outputs.saving import check_outputs, write_outputs

__all__ = ["REPORT_FILE", "check_outputs", "write_outputs"]

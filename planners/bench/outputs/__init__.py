"""A comparison of planners as files: CSV, Markdown, LaTeX, plots and OMPL's logs."""

from planners.bench.outputs.saving import REPORT_FILE, check_outputs, write_outputs

__all__ = ["REPORT_FILE", "check_outputs", "write_outputs"]

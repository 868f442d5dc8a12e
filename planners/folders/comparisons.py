"""A comparison of two layouts as a folder."""

from pathlib import Path
from typing import Any

from planners.crowds.comparison import CONFIDENCE, Comparison
from planners.crowds.files.day_tables import comparison_table
from planners.report.crowds import comparison_page
from planners.storage.names import COMPARISON_TABLE, REPORT_FILE
from planners.storage.stored import VERSION
from planners.storage.summaries import FIGURES, summarised
from planners.storage.writing import write_folder


def save_comparison(comparison: Comparison, folder: str | Path) -> None:
    """Write result.json, comparison.csv and report.html."""
    files = {
        COMPARISON_TABLE: comparison_table(comparison),
        REPORT_FILE: comparison_page(comparison).encode(),
    }
    write_folder(Path(folder), summarised(files, _summary(comparison)).items())


def _summary(comparison: Comparison) -> dict[str, Any]:
    return {
        "version": VERSION,
        "status": "solved" if comparison.solved else "not_found",
        "reason": comparison.verdict,
        "seed": comparison.seeds[0],
        "timings": {},
        **dict.fromkeys(FIGURES),
        "layouts": comparison.names,
        "better": None if comparison.better is None else comparison.names[comparison.better],
        "seeds": comparison.seeds,
        "people": len(comparison.people),
        "counted": comparison.alike.sum(axis=1),
        "confidence": CONFIDENCE,
        "measures": {
            key: {n: getattr(measure, n) for n in ("first", "second", "difference", "interval")}
            for key, measure in comparison.measures.items()
        },
        "faults": comparison.faults,
    }

"""An assessment as a folder: result.json, assessment.csv, report.html and any kept motions."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from planners.assessment import wording
from planners.assessment.outcomes import MEASURES, Assessment, Outcome
from planners.folders.plans import result_contents
from planners.plugins.stored import stored_plugins
from planners.report.assessments import assessment_page
from planners.storage.names import (
    ASSESSMENT_FILES,
    ASSESSMENT_TABLE,
    PLAN_FILES,
    REPORT_FILE,
)
from planners.storage.sheets import sheet_bytes
from planners.storage.stored import VERSION, figure
from planners.storage.summaries import FIGURES, summarised
from planners.storage.writing import check_folder, write_folder


def save_assessment(assessment: Assessment, folder: str | Path) -> None:
    """Write its files. Each motion that it kept goes into a folder person-N, as a plan's would."""
    write_folder(Path(folder), _files(assessment))


def check_assessment_folder(folder: Path, motions: bool) -> None:
    """Raise now what `save_assessment` could raise after long work."""
    inner = [path.name for path in folder.glob("person-[0-9]*/")] if motions else []
    check_folder(folder, [*ASSESSMENT_FILES, *(f"{a}/{b}" for a in inner for b in PLAN_FILES)])


def _files(assessment: Assessment) -> Iterator[tuple[str, bytes]]:
    """One person's at a time, since each has a copy of the world."""
    rows = [_row(number, outcome) for number, outcome in enumerate(assessment.outcomes, 1)]
    for row, outcome in zip(rows, assessment.outcomes, strict=True):
        if outcome.result is not None and row["folder"]:
            for name, content in result_contents(outcome.result, report=False).items():
                yield f"{row['folder']}/{name}", content
    files = {
        ASSESSMENT_TABLE: sheet_bytes(list(rows[0]), (list(row.values()) for row in rows)),
        REPORT_FILE: assessment_page(assessment),
    }
    yield from summarised(files, _summary(assessment, rows)).items()


def _row(number: int, outcome: Outcome) -> dict[str, Any]:
    person, figures, result = outcome.person, outcome.figures, outcome.result
    return {
        "id": number,
        "name": outcome.name,
        "sex": person.sex,
        "stature_m": person.stature,
        "mass_kg": person.mass,
        "status": outcome.status,
        "cause": outcome.cause or None,
        "value": outcome.value,
        "limit": outcome.limit,
        **{measure.column: figures.get(key) for key, measure in MEASURES.items()},
        **{key: figures.get(key) for key in FIGURES},
        "reason": outcome.reason,
        "notes": " ".join(f"{method}: {note}." for method, note in outcome.notes.items()),
        "folder": f"person-{number}" if result is not None and result.solved else None,
    }


def _summary(assessment: Assessment, rows: list[dict[str, Any]]) -> dict[str, Any]:
    population = assessment.population
    proven = all(outcome.status == "impossible" for outcome in assessment.outcomes)
    return {
        "version": VERSION,
        "status": "solved" if assessment.able else "impossible" if proven else "not_found",
        "reason": wording.headline(assessment),
        "seed": assessment.seed,
        "timings": dict(assessment.timings),
        **dict.fromkeys(FIGURES),
        "assessed": len(rows),
        "able": assessment.able,
        "share": assessment.share,
        "interval": assessment.interval,
        "by_sex": {
            sex or "not_given": {"assessed": count, "able": able}
            for sex, (able, count) in assessment.by_sex.items()
        },
        "population": {"source": population.source, "drawn_from": population.drawn_from},
        "plugins": stored_plugins(assessment.task),
        "limits": dict(assessment.limits),
        "default_limits": not assessment.task.limits.given,
        "groups": [
            {"status": group[0].status, "cause": group[0].cause or None, "count": len(group)}
            for group in assessment.groups.values()
        ],
        "notes": wording.notes(assessment),
        "outside_methods": wording.outside(assessment),
        "outcomes": [
            {key: figure(v) if isinstance(v, float) else v for key, v in row.items()}
            for row in rows
        ],
    }

"""The tables of a finished batch, and whether it found anything wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence

from experiments.trust.checking import PAIRS, Finding
from experiments.trust.samples import RATE, WAYS
from planners.batches import Record

LISTED = 20  # contacts that are named, the deepest first


def summary(records: Sequence[Record]) -> str:
    """As Markdown."""
    done = [record.value for record in records if record.done]
    frames = [value["frames"] for value in done if "frames" in value]
    planning, checking = (sum(value[key] for value in done) for key in ("planning", "checking"))
    lines = [
        *_statuses(records),
        "",
        f"{len(frames):,} motions of {sum(frames):,} frames were each checked in two ways, at "
        f"{sum((count - 1) * RATE + 1 for count in frames):,} moments. Planning took "
        f"{planning:.0f} s of processor time, and checking {checking:.0f} s.",
        "",
        *_gaps(records),
        "",
        *(
            f"- {record.id} {record.status}: {record.error}"
            for record in records
            if not record.done
        ),
    ]
    touching = [each for each in _findings(records) if _touches(each[3])]
    for id, way, pair, found in sorted(touching, key=lambda each: each[3].gap)[:LISTED]:
        where = f"{found.part} at frame {found.frame:g}"
        lines.append(f"- {id}, by {way}: {pair}, {where}, {1000 * found.gap:.2f} mm")
    return "\n".join([*lines, "", f'False "solved": {len(false_solved(records))}', ""])


def false_solved(records: Sequence[Record]) -> set[str]:
    """The runs whose motion has any contact."""
    return {each[0] for each in _findings(records) if _touches(each[3])}


def _statuses(records: Sequence[Record]) -> list[str]:
    counts = Counter(
        (family, record.value["status"] if record.done else record.status)
        for record in records
        for family in (record.arguments["family"], "all")
    )
    statuses = sorted({status for _, status in counts}, key=lambda status: -counts["all", status])
    families = [*sorted({family for family, _ in counts} - {"all"}), "all"]
    rows = [
        [family, *(f"{counts[family, status]:,}" for status in statuses)] for family in families
    ]
    return _table(["Family", *statuses], rows)


def _gaps(records: Sequence[Record]) -> list[str]:
    findings, rows = list(_findings(records)), []
    for way, pair in ((way, pair) for way in WAYS for pair in PAIRS):
        if own := [each[3] for each in findings if each[1:3] == (way, pair)]:
            asked, least = sum(found.asked for found in own), min(found.gap for found in own)
            bullet, fcl = sum(f.bullet > 0 for f in own), sum(f.fcl > 0 for f in own)
            rows.append([way, pair, f"{asked:,}", str(bullet), str(fcl), f"{1000 * least:.2f}"])
    titles = ["Poses asked", "Motions that touch: pybullet", "FCL", "Least gap, mm"]
    return _table(["Between frames", "Pair", *titles], rows)


def _findings(records: Sequence[Record]) -> Iterator[tuple[str, str, str, Finding]]:
    for record in records:
        for way, pairs in (record.value or {}).get("ways", {}).items():
            yield from ((record.id, way, pair, Finding(*found)) for pair, found in pairs.items())


def _touches(found: Finding) -> bool:
    return bool(found.bullet or found.fcl)


def _table(titles: list[str], rows: list[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (titles, ["---"] * len(titles), *rows)]

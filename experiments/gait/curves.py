"""Our joint angles over the captured ones: python -m experiments.gait.curves OUT.png"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.benchmarks.reference import required_data
from experiments.gait.measures import (
    FITTED_RUNS,
    FITTED_WALKS,
    JOINTS,
    PHASES,
    UNSEEN_WALKS,
    Stride,
    agreement,
    captured_stride,
    our_stride,
)


def compared(data: Path, names: tuple[str, ...]) -> dict[str, tuple[Stride, Stride]]:
    """Our stride at the speed of each capture, and the capture's."""
    theirs = {name: captured_stride(data / "mocap" / name) for name in names}
    return {name: (our_stride(stride.speed), stride) for name, stride in theirs.items()}


def pooled(pairs: dict[str, tuple[Stride, Stride]]) -> tuple[Stride, Stride]:
    """The means of both sides."""
    ours, theirs = (
        Stride(float(np.mean([s.speed for s in side])), np.mean([s.poses for s in side], axis=0))
        for side in zip(*pairs.values(), strict=True)
    )
    return ours, theirs


def main(out: Path) -> None:
    data = required_data()
    pairs = compared(data, UNSEEN_WALKS)
    pairs["mean of the unseen"] = pooled(pairs)
    pairs |= {f"{n} (fitted)": p for n, p in compared(data, FITTED_WALKS + FITTED_RUNS).items()}
    figure = Figure(figsize=(2.1 * len(pairs), 7), layout="constrained")
    grid = figure.subplots(3, len(pairs), sharex=True, sharey="row")
    for column, (name, (ours, theirs)) in zip(grid.T, pairs.items(), strict=True):
        correlations, errors = agreement(ours, theirs)
        print(f"{name:24} {theirs.speed:.2f} m/s  r {correlations.round(3)}  RMS {errors.round(1)}")
        for k, axes in enumerate(column):
            axes.plot(100 * PHASES, theirs.angles()[k], color="0.55", linewidth=3, label="captured")
            axes.plot(100 * PHASES, ours.angles()[k], color="C3", label="ours")
            title = f"r {correlations[k]:.2f}, RMS {errors[k]:.1f}°"
            axes.set_title(title if k else f"{name}\n{theirs.speed:.2f} m/s\n{title}", fontsize=9)
        column[-1].set_xlabel("% of the cycle")
    for axes, joint in zip(grid[:, 0], JOINTS, strict=True):
        axes.set_ylabel(f"{joint} flexion, °")
    grid[0, 0].legend(fontsize=8)
    figure.savefig(out, dpi=80)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The strain of every frame as a table."""

import io

import numpy as np

from planners.strain.value import Strain


def strain_table(strain: Strain) -> bytes:
    """A row for each frame and person. People count from 0, as in a motion."""
    columns = strain.columns()
    time, person = np.meshgrid(strain.time, np.arange(strain.back.shape[1]), indexing="ij")
    rows = np.stack([time, person, *columns.values()], axis=-1).reshape(time.size, -1)
    text = io.StringIO()
    np.savetxt(text, rows.round(4) + 0.0, ["%.4f", "%d"] + ["%.5g"] * len(columns), ",")
    cells = text.getvalue().replace("nan", "").replace("-inf", "").replace("inf", "")
    return (",".join(["time_s", "person", *columns]) + "\n" + cells).encode()

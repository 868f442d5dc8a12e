import itertools

import numpy as np
from matplotlib.figure import Figure

from planners.inspection.labels import label_parts, shown


def labelled(names, corners, size=(1, 1, 1)):
    figure = Figure((6, 6))
    plot = figure.add_subplot(xlim=(0, 20), ylim=(0, 20))
    figure.draw_without_rendering()
    corners = np.array(corners, float)
    label_parts(plot, tuple(names), np.stack([corners, corners + size], axis=1), 0.0)
    return plot.texts


def test_names_never_touch_however_crowded_the_parts_are():
    corners = [(x, y, 0) for x in range(3, 16) for y in range(3, 16)]
    texts = labelled([f"pallet number {n}" for n in range(len(corners))], corners)
    boxes = [text.get_window_extent() for text in texts]
    assert len(boxes) > 10
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_only_parts_on_the_storey_are_named_and_a_name_is_never_mathematics():
    (text,) = labelled([r"$\oops{$", "upstairs"], [(5, 5, 0), (12, 12, 3)])
    assert text.get_text() == r"$\oops{$" and not text.get_parse_math()


def test_a_long_name_keeps_both_ends_on_one_line():
    assert shown("pump\nhousing_of_the_second_stage_007") == "pump housing…d_stage_007"

"""The occupancy maps of ROS's map_server: a YAML file and its picture."""

import contextlib
import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from worlds.errors import InputError
from worlds.floor_plan import FloorPlan
from worlds.io.maps import checks, pictures
from worlds.io.source import decode, naming, read_bytes
from worlds.io.spelling import as_on_disk

MAX_BYTES = 100_000
MAX_DEPTH = 10  # of lists and tables in one another; a map has 2
MODES = ("trinary", "scale", "raw")
UNKNOWN = 205  # the grey that map_saver writes, which ROS 2's free_thresh of 0.25 would call free
FREE_THRESH, OCCUPIED_THRESH = 0.196, 0.65  # ROS 1's map_saver

_TRUTHS = {"false": 0, "no": 0, "off": 0, "true": 1, "yes": 1, "on": 1}


def read(path: Path) -> FloorPlan:
    """Free cells are floor. Occupied, partly occupied and unknown ones are walls."""
    fields = _fields_in(path)
    picture = _picture(path, fields)
    cell = checks.length("resolution", _number(fields.get("resolution")))
    x, y, yaw = _origin(fields.get("origin"))
    free = _free_sums(fields)
    with naming(f"image {fields['image']:.200}"):
        image = pictures.load(picture, checks.MAX_PLAN_CELLS)
        pixels = np.asarray(pictures.rgba(image))
    sums = pixels[..., 0].astype(np.uint16) + pixels[..., 1] + pixels[..., 2]
    heights = np.where(free[sums] & (pixels[..., 3] == 255), np.float32(0.0), np.float32(np.nan))
    cos, sin, rows = cell * math.cos(yaw), cell * math.sin(yaw), len(heights)
    return FloorPlan(heights, (cos, sin, x - rows * sin, sin, -cos, y + rows * cos))


def picture_of(path: Path) -> Path:
    """The picture that a map's YAML file names."""
    return _picture(path, _fields_in(path))


def _picture(path: Path, fields: dict[str, Any]) -> Path:
    name = fields.get("image")
    if not (isinstance(name, str) and name):
        raise checks.wrong("image", name, "a ROS map must give the path of its picture")
    return as_on_disk(path.parent / name.replace("\\", "/"))


def _fields_in(path: Path) -> dict[str, Any]:
    """With every value as text: YAML 1.1 would take 5e-2 for text anyway, and 010 for 8."""
    text = re.sub("[\t\xa0]", " ", decode(read_bytes(path, MAX_BYTES)))  # spaces, to ROS or the eye
    try:
        _check_plain(text)
        fields = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"is not plain YAML{where}; write one `key: value` a line") from error
    if not isinstance(fields, dict):
        raise InputError("is not a ROS map; it must give image, resolution and origin")
    keys = Counter(key.value for key, _ in yaml.compose(text, yaml.BaseLoader).value)
    for key in (key for key, count in keys.items() if count > 1):
        raise InputError(f"gives {key!r:.40} twice; keep one")
    return fields


def _check_plain(text: str) -> None:
    """Aliases let a few lines expand without bound, and deep nesting is slow to parse."""
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem_mark=event.start_mark)


def _number(value: Any) -> Any:
    with contextlib.suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def _origin(origin: Any) -> list[float]:
    numbers = list(map(_number, origin)) if isinstance(origin, list) else []
    if len(numbers) != 3 or not all(map(checks.is_number, numbers)):
        raise checks.wrong("origin", origin, "give [x, y, yaw], in metres and radians")
    return numbers


def _free_sums(fields: dict[str, Any]) -> np.ndarray:
    """For each sum of red, green and blue, whether such a pixel is free."""
    mode, negate = fields.get("mode", "trinary"), fields.get("negate", "0")
    if not (isinstance(mode, str) and (mode := mode.lower()) in MODES):
        raise checks.wrong("mode", mode, f"use {', '.join(MODES)}")
    if (negate := _number(_TRUTHS.get(str(negate).lower(), negate))) not in (0, 1):
        raise checks.wrong("negate", negate, "give 0 or 1")
    free = _threshold(fields, "free_thresh", FREE_THRESH)
    occupied = _threshold(fields, "occupied_thresh", OCCUPIED_THRESH)
    grey = np.arange(3 * 255 + 1) / 3
    occupancy = grey / 100 if mode == "raw" else (grey if negate else 255 - grey) / 255
    unknown = (grey == UNKNOWN) & (mode == "trinary")
    return ((occupancy < free) | (occupancy == 0)) & (occupancy <= occupied) & ~unknown


def _threshold(fields: dict[str, Any], key: str, default: float) -> float:
    value = _number(fields.get(key, default))
    if not (checks.is_number(value) and 0.0 <= value <= 1.0):
        raise checks.wrong(key, value, "give a number from 0 to 1")
    return value

"""Small map files, written by rasterio, Pillow or plain text."""

import warnings

import numpy as np
import pytest
import rasterio
from PIL import Image, TiffImagePlugin, TiffTags

from worlds.errors import InputError

HEIGHTS = np.array([[1.5, 2.0, 3.0], [4.0, 5.0, 6.25]], np.float32)
UTM = "EPSG:32612"
PLACE = (30.0, 0.0, 500_000.0, 0.0, -30.0, 4_800_060.0)
ASC = """ncols 3
nrows 2
xllcorner 500000
yllcorner 4800000
cellsize 30
NODATA_value -1
1.5 2 3
4 5 6.25
"""
MAP = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nSTW.\n"
ROS = """image: map.pgm
resolution: 0.5
origin: [10.0, 20.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.25
"""


def text(path, content, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    return path


def picture(path, pixels, dtype=np.uint8, **options):
    Image.fromarray(np.asarray(pixels, dtype)).save(path, **options)
    return path


def tiff(path, values=HEIGHTS, crs=UTM, transform=PLACE, edit=None, **profile):
    bands = np.reshape(values, (-1, *np.shape(values)[-2:]))
    count, height, width = bands.shape
    profile |= {"crs": crs, "transform": transform and rasterio.Affine(*transform)}
    with (
        warnings.catch_warnings(action="ignore"),
        rasterio.open(
            path, "w", "GTiff", width, height, count, dtype=bands.dtype, **profile
        ) as out,
    ):
        if edit:
            edit(out)
        out.write(bands)
    return path


def tagged(path, tags):
    """A TIFF with GeoTIFF's tags as they are given, which GDAL would tidy."""
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    kinds = {34735: TiffTags.SHORT, 34737: TiffTags.ASCII}
    for tag, value in tags.items():
        directory.tagtype[tag] = kinds.get(tag, TiffTags.DOUBLE)
        directory[tag] = value
    return picture(path, HEIGHTS, np.float32, tiffinfo=directory)


def refused(read, path, *words, **options):
    """The error names the file first, and has all these words."""
    with pytest.raises(InputError) as caught:
        read(path, **options)
    head, _, message = str(caught.value).partition(": ")
    assert head == str(path)
    assert all(word in message for word in words), message

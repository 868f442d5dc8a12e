"""Nothing in a map reaches the network. The only address here is a listener of the test's own."""

import os
import select
import socket
import subprocess
import sys

import pyproj

from tests.worlds.io.maps.samples import ASC, ROS, UTM, tagged, text, tiff

READ_ALL = """
import sys, worlds
for name in sys.argv[1:]:
    try:
        (worlds.read_floor_plan if name.endswith("yaml") else worlds.read_terrain)(name)
        print("read")
    except worlds.InputError:
        print("refused")
"""


def with_system(path, wkt):
    citation = f"ESRI PE String = {wkt}|"
    keys = (1, 1, 0, 2, 1024, 0, 1, 32767, 3073, 34737, len(citation), 0)
    place = {33550: (30.0, 30.0, 0.0), 33922: (0.0, 0, 0, 500_000, 4_800_000, 0)}
    return tagged(path, {34735: keys, 34737: citation} | place)


def maps_that_name(url, folder):
    """Each file to read, and whether it can be."""

    def beside(main, suffix, content):
        text(main.with_suffix(suffix), content)
        return main

    source = f"<SimpleSource><SourceFilename>/vsicurl/{url}/a.tif</SourceFilename></SimpleSource>"
    vrt = f'<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand>{source}</VRTRasterBand>'
    vrt += "</VRTDataset>"
    wms = f"<GDAL_WMTS><GetCapabilitiesUrl>{url}</GetCapabilitiesUrl></GDAL_WMTS>"
    overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{url}</MDI></Metadata>'
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{url}">]><PAMDataset>&e;</PAMDataset>'
    method = pyproj.CRS(UTM).to_wkt("WKT1_ESRI").replace("Transverse_Mercator", "PROJ utm {}")
    systems = {
        "EPSG:26712": True,  # NAD27, whose best conversion takes a grid from PROJ's server
        f"{url}/def/crs/EPSG/0/32612": False,
        f"+init={url}/a:1": False,
        f"+proj=utm +zone=12 +ellps=clrk66 +nadgrids={url}/a.tif": False,
    }
    sidecars = [
        (".tif.ovr", vrt, True),
        (".tif.msk", wms, False),
        (".tif.aux.xml", f"<PAMDataset>{overviews}</PAMDataset>", True),
        (".tif.aux.xml", f"<PAMDataset><SRS>{url}</SRS></PAMDataset>", False),
        (".tif.aux.xml", entity, False),
    ]
    yield with_system(folder / "method.tif", method.format(f"zone=12 init={url}/a:1")), False
    yield text(folder / "vrt.tif", vrt), False
    yield text(folder / "wms.tif", wms), False
    yield text(folder / "ros.yaml", ROS.replace("map.pgm", f"{url}/a.pgm")), False
    yield f"{url}/a.tif", False
    yield f"/vsicurl/{url}/a.tif", False
    for n, (crs, readable) in enumerate(systems.items()):
        yield beside(text(folder / f"grid{n}.asc", ASC), ".prj", crs), readable
    for n, (suffix, content, readable) in enumerate(sidecars):
        yield beside(tiff(folder / f"{n}.tif"), suffix, content), readable


def test_no_map_connects_even_where_projs_network_is_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        paths, readable = zip(*maps_that_name(url, tmp_path), strict=True)
        environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        environment |= {
            "PROJ_NETWORK": "ON",
            "PROJ_NETWORK_ENDPOINT": url,
            "PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path),
        }
        command = [sys.executable, "-c", READ_ALL, *paths]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as reader:
            try:
                # A reader that connects waits for an answer, so both are watched.
                said = []
                while listener not in select.select([listener, reader.stdout], [], [])[0]:
                    if not (more := reader.stdout.read1()):
                        break
                    said.append(more)
                assert not select.select([listener], [], [], 0)[0]
            finally:
                reader.kill()
    assert b"".join(said).split() == [b"read" if each else b"refused" for each in readable]

"""A GLB player that follows the glTF 2.0 specification, and shares no code with the writer."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

VALIDATOR = Path(sys.prefix) / "node" / "node_modules" / "gltf-validator"
VALIDATE = """
const [validator, file] = process.argv.slice(1);
require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(file)))
  .then(report => console.log(JSON.stringify(report.issues.messages)));
"""


def khronos_messages(path):
    """The validator's errors, warnings, notes and hints."""
    if not (shutil.which("node") and VALIDATOR.is_dir()):
        pytest.skip("node or the npm package gltf-validator is absent; see docs/export.md")
    return json.loads(subprocess.check_output(["node", "-e", VALIDATE, VALIDATOR, path]))


class Player:
    def __init__(self, path):
        content = path.read_bytes()
        end = 20 + int.from_bytes(content[12:16], "little")
        self.tree, self.binary = json.loads(content[20:end]), content[end + 8 :]
        self.nodes = self.tree["nodes"]
        (animation,) = self.tree["animations"]
        self.tracks = {}
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            self.time = self.array(sampler["input"])[:, 0]
            self.tracks[target["node"], target["path"]] = self.array(sampler["output"])

    def array(self, index):
        accessor = self.tree["accessors"][index]
        view = self.tree["bufferViews"][accessor["bufferView"]]
        kind = {5121: "u1", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        data = self.binary[view["byteOffset"] :][: view["byteLength"]]
        return np.frombuffer(data, kind).reshape(accessor["count"], -1)

    def node(self, name):
        (index,) = (index for index, node in enumerate(self.nodes) if node["name"] == name)
        return index

    def poses(self, animated=True):
        """Nodes×F×4×4, in the single precision that players have. At rest, F is 1."""
        tracks, frames = (self.tracks, len(self.time)) if animated else ({}, 1)
        poses = np.full((len(self.nodes), frames, 4, 4), np.nan, dtype=np.float32)

        def visit(index, parent):
            node, local = self.nodes[index], np.tile(np.eye(4, dtype=np.float32), (frames, 1, 1))
            turn = tracks.get((index, "rotation"), node.get("rotation", [0, 0, 0, 1]))
            local[:, :3, :3] = Rotation.from_quat(np.array(turn, dtype=float)).as_matrix()
            local[:, :3, 3] = tracks.get((index, "translation"), node.get("translation", 0))
            poses[index] = parent @ local
            for child in node.get("children", ()):
                visit(child, poses[index])

        for root in self.tree["scenes"][self.tree["scene"]]["nodes"]:
            visit(root, np.eye(4, dtype=np.float32))
        return poses

    def joints(self, names, person=0, animated=True):
        """F×names×3."""
        nodes = {self.nodes[n]["name"]: n for n in self.tree["skins"][person]["joints"]}
        return self.poses(animated)[[nodes[name] for name in names], :, :3, 3].swapaxes(0, 1)

    def corners(self, name, frame=None, attribute="POSITION"):
        """T×3×3: an attribute at the corners of a node's triangles, in a frame or at rest."""
        index, found = self.node(name), []
        node, poses = self.nodes[index], self.poses(frame is not None)[:, frame or 0]
        for primitive in self.tree["meshes"][node["mesh"]]["primitives"]:
            arrays = {key: self.array(value) for key, value in primitive["attributes"].items()}
            pose = poses[index]
            if "skin" in node:
                skin = self.tree["skins"][node["skin"]]
                binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
                matrices = (poses[skin["joints"]] @ binds)[arrays["JOINTS_0"]]
                pose = np.einsum("vk,vkij->vij", arrays["WEIGHTS_0"], matrices)
            values = np.insert(arrays[attribute], 3, attribute == "POSITION", axis=1)
            found.append(np.matvec(pose, values)[self.array(primitive["indices"])[:, 0], :3])
        return np.concatenate(found).reshape(-1, 3, 3)

    def materials(self, name):
        primitives = self.tree["meshes"][self.nodes[self.node(name)]["mesh"]]["primitives"]
        return [self.tree["materials"][primitive["material"]] for primitive in primitives]

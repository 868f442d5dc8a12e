"""Seeded damage to what a stored file means: its arrays, and the values of its JSON."""

import io
import json
import random
import zipfile

import numpy as np

from tests.fuzzing import mutants

NUMBERS = [0, -1, 1, 2, 0.5, 1e-300, 1e3, 1e6, -1e7, 1e18, 1e308, 2**31, 2**63, 10**400]
NUMBERS += [float("nan"), float("inf"), -float("inf")]
VALUES = [None, True, "", "x", "../x", "\ud800", "<b>\0", [], [[]], [0, 0], {}, {"x": 1}, *NUMBERS]
TYPES = [bool, np.int8, np.uint64, np.float16, np.float32, ">f8", complex, str, bytes, "M8[s]"]
DEEP = "[" * 5000 + "]" * 5000


def damaged(name, content, seed):
    rng = random.Random(f"{name} {seed}")
    if rng.random() < 0.1:
        return next(mutants(content, seed, 1))
    if name.endswith(".npz"):
        return _archive(dict(np.load(io.BytesIO(content))), rng)
    if name.endswith(".jsonl"):
        lines = content.decode().splitlines()
        at = rng.randrange(1, len(lines))
        return "\n".join([*lines[:at], _text(lines[at], rng), *lines[at + 1 :], ""]).encode()
    return _text(content.decode(), rng).encode()


def _archive(arrays, rng):
    texts = [name for name in ("description", "days", "walks") if name in arrays]
    name = rng.choice(texts if texts and rng.random() < 0.5 else sorted(arrays))
    array = arrays.pop(name)
    if name in texts and rng.random() < 0.9:
        if array.dtype == np.uint8:
            arrays[name] = np.frombuffer(_text(array.tobytes(), rng).encode(), np.uint8)
        else:
            arrays[name] = np.array(_text(array.item(), rng))
    elif rng.random() < 0.95:
        with np.errstate(all="ignore"):
            arrays[name] = _array(array, rng)
    content = io.BytesIO()
    np.savez(content, **arrays)
    if name not in arrays and rng.random() < 0.5:
        header = {"descr": "<f8", "fortran_order": False, "shape": (2 ** rng.choice((28, 40)), 3)}
        with zipfile.ZipFile(content, "a") as archive, archive.open(f"{name}.npy", "w") as member:
            np.lib.format.write_array_header_1_0(member, header)
    return content.getvalue()


def _array(array, rng):
    if array.size and array.dtype.kind in "fiubc" and rng.random() < 0.65:
        number = rng.choice([each for each in NUMBERS if each != 10**400])
        changed = array.astype(np.result_type(array, np.array(number)))
        places = rng.choice((rng.randrange(array.size), slice(None), slice(array.size // 2, None)))
        changed.flat[places] = rng.choice((number, changed.flat[places] * float(number)))
        return changed
    rows = np.atleast_1d(array)
    changes = (
        lambda: rows[:0],
        lambda: rows[:1],
        lambda: rows[1:],
        lambda: rows[::-1],
        lambda: rows[..., :-1],
        lambda: np.concatenate([rows, rows], rng.randrange(rows.ndim)),
        lambda: array[None],
        lambda: array.T,
        lambda: np.zeros(array.shape, rng.choice(TYPES)),
        lambda: np.ones(array.shape).astype(rng.choice(TYPES[:-1])),
    )
    return rng.choice(changes)()


def _text(text, rng):
    root = [json.loads(text)]
    holder, key = rng.choice(list(_places(root)))
    value, chance = holder[key], rng.random()
    if chance < 0.1 and holder is not root:
        del holder[key]
    elif chance < 0.3 and isinstance(value, list):
        holder[key] = rng.choice((value * 2, value[1:], value[::-1]))
    elif chance < 0.6 and isinstance(value, int | float):
        holder[key] = rng.choice(NUMBERS)
    else:
        holder[key] = rng.choice([*VALUES, "DEEP"])
    return json.dumps(root[0]).replace('"DEEP"', DEEP)


def _places(holder):
    """Of a long list only the first few, so that it does not take every change."""
    for key in holder if isinstance(holder, dict) else range(min(len(holder), 3)):
        if key != "strain":  # It is most of a result.json, and is never read.
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from _places(holder[key])

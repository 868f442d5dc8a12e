"""Compiled kernels on the disk, where they cannot go stale and a damaged one is compiled again.

numba invalidates a cached function only when its own file changes, though the code of its callees
is linked into it. Here each module has a folder named by a hash of its source and of every project
module that it imports, so all copies of the package share one cache. numba also trusts its files,
and numbers them in an index that two processes can write at once. Here each has a name of its own,
and a checksum.
"""

import functools
import hashlib
import itertools
import logging
import os
import pickle
import re
import shutil
import stat
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from numba.core import caching, serialize
from numba.core.bytecode import FunctionIdentity

from worlds.errors import InputError

VERSION = 1
NAME = "mannequin-planner"
KEPT = 30 * 24 * 3600  # s after its last use that the folder of other source code is kept
MANY = 10  # kernels that are missing before a run counts as a first one
CHECKSUM = 4  # bytes

_ROOT = Path(__file__).parents[2]
_MODULE = r"(?:worlds|mannequin|planners)\.[\w.]+"
_IMPORT = re.compile(rf"^from ({_MODULE}) import".encode(), re.MULTILINE)
_FOLDER = re.compile(rf"({_MODULE})-[0-9a-f]{{16}}")

_log = logging.getLogger(__name__)
_missing: set[Path] = set()

# numba tells closures of one name apart by a counter. Code from several processes is linked
# together, so each counts from a place of its own.
FunctionIdentity._unique_ids = itertools.count(int.from_bytes(os.urandom(7)))


@functools.cache
def cache_folders() -> tuple[Path, ...]:
    """Where kernels are looked for. New ones go in the last."""
    folders = []
    with suppress(RuntimeError):  # A container's user may have no home.
        named = os.environ.get("NUMBA_CACHE_DIR")
        home = named or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", NAME)
        folders.append(Path(home).absolute())
        with suppress(OSError):
            folders[0].mkdir(parents=True, exist_ok=True)
            if os.access(folders[0], os.W_OK | os.X_OK):
                return tuple(folders)
    with suppress(OSError, AttributeError):  # Windows has no getuid.
        spare = Path(tempfile.gettempdir(), f"{NAME}-{os.getuid()}")
        spare.mkdir(0o700, exist_ok=True)
        # What is in it is run, so nobody else may have put anything there.
        status = spare.lstat()
        if (status.st_uid, status.st_mode) == (os.getuid(), stat.S_IFDIR | 0o700):
            folders.append(spare)
    return tuple(folders)


class _Files:
    """One function's compiled code: a file for each signature and processor."""

    def __init__(self, module: str, stem: str) -> None:
        self.folder, self.stem = _folder_of(module), stem

    def load(self, key: object) -> Any:
        name = self._name(key)
        for root in cache_folders():
            with suppress(Exception):  # Whatever is wrong with a file, the cure is to compile.
                content = memoryview((root / name).read_bytes())
                if content[:CHECKSUM] == _checksum(content[CHECKSUM:]):
                    stored_key, code = pickle.loads(content[CHECKSUM:])
                    if stored_key == key:
                        _mark_used(root / self.folder)
                        return code
        _missing.add(name)
        if len(_missing) == MANY:
            _tell("compiling the kernels, which takes a few minutes; later runs start in seconds")
        return None

    def save(self, key: object, code: Any) -> None:
        from worlds.io.atomic import write_atomically

        content = serialize.dumps((key, code))
        for root in cache_folders()[-1:]:
            _prune(root)
            with suppress(InputError):
                return write_atomically({root / self._name(key): _checksum(content) + content})
        _tell(
            f"cannot keep the compiled kernels in {' or '.join(map(str, cache_folders())) or '~'}, "
            "so each run compiles them; make room there, or set NUMBA_CACHE_DIR to another folder",
            logging.WARNING,
        )

    def _name(self, key: object) -> Path:
        return Path(self.folder, f"{self.stem}.{_digest(repr(key).encode())}.nbc")


class _Locator(caching.UserProvidedCacheLocator):
    """numba's own would refuse a function whose folder cannot be written."""

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)

    def ensure_cache_path(self) -> None:
        pass

    def get_suitable_cache_subpath(self, file: str) -> str:
        return ""


class _Code(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)

    def rebuild(self, context: Any, stored: tuple[Any, ...]) -> Any:
        """A function, without reading its bitcode until a caller is compiled against it. The
        machine code is all that a run needs, and takes a third of the time to load."""
        (name, kind, (machine_code, bitcode)), function, *rest = stored
        engine, nothing = context.codegen()._engine, binding.parse_assembly("").as_bitcode()
        # numba learns from the bitcode which symbols it may ask for, and takes any other as null.
        if function.llvm_cpython_wrapper_name.encode() in machine_code:
            engine._defined_symbols.add(function.llvm_cpython_wrapper_name)
        result = super().rebuild(context, ((name, kind, (machine_code, nothing)), function, *rest))

        @functools.cache
        def for_linking() -> Any:
            module = binding.parse_bitcode(bitcode)
            engine._load_defined_symbols(module)
            return module

        result.library._get_module_for_linking = for_linking
        return result


class KernelCache(caching.FunctionCache):
    _impl_class = _Code

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _Files(function.__module__, self._impl.filename_base)
        self._cache_path = self._cache_file.folder


@functools.cache
def _folder_of(module: str) -> str:
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    imported = [name.decode() for name in _IMPORT.findall(source)]
    # This module shapes no code. VERSION stands for it.
    others = [_folder_of(name) for name in imported if name != __name__]
    return f"{module}-{_digest(source + repr((others, numba.__version__, VERSION)).encode())}"


@functools.cache
def _mark_used(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)


@functools.cache
def _prune(root: Path) -> None:
    """Remove what other versions of the source left, and have long not used."""
    for folder in root.glob("*-*"):
        with suppress(OSError):
            named = _FOLDER.fullmatch(folder.name)
            if named and time.time() - folder.stat().st_mtime > KEPT and not _is_current(named):
                shutil.rmtree(folder)


def _is_current(named: re.Match[str]) -> bool:
    try:
        return _folder_of(named[1]) == named[0]
    except OSError:
        return False


@functools.cache
def _tell(message: str, level: int = logging.INFO) -> None:
    _log.log(level, message)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM)

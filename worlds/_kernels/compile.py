"""The decorators that compile kernels, with a disk cache that cannot go stale.

numba invalidates a cached function only when its own file changes, though the code of its callees
is linked into it. Here each module caches in a folder named by a hash of its source and of every
project module that it imports, under the user's cache folder, so a read-only install works too.
"""

import functools
import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba.core.caching import UserProvidedCacheLocator

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from ((?:worlds|mannequin|planners)\.[\w.]+) import", re.MULTILINE)


@functools.cache
def _source_digest(module: str) -> str:
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    imported = "".join(_source_digest(name.decode()) for name in _IMPORT.findall(source))
    return hashlib.sha256(source + imported.encode() + numba.__version__.encode()).hexdigest()[:16]


def cache_folder(module: str) -> Path:
    """Where the compiled code of a module is kept."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    base = os.environ.get("NUMBA_CACHE_DIR") or Path(home) / "mannequin-planner"
    return Path(base) / f"{module}-{_source_digest(module)}"


class Locator(UserProvidedCacheLocator):
    """The hash says all about the source, so every copy of the package shares one cache."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""


# numba's own places come next, for a cache folder that cannot be written.
_LOCATORS = f"{__name__}.Locator,InTreeCacheLocator,UserWideCacheLocator"


def _rebuilt(rebuild: Callable[..., Any], context: Any, stored: tuple[Any, ...]) -> Any:
    """A function from the cache, without reading its bitcode until a caller is compiled against it.
    The machine code is all that a run needs, and takes a third of the time to load."""
    (name, kind, (machine_code, bitcode)), function, *rest = stored
    engine, nothing = context.codegen()._engine, binding.parse_assembly("").as_bitcode()
    # numba learns from the bitcode which symbols it may ask for, and takes any other as null.
    if function.llvm_cpython_wrapper_name.encode() in machine_code:
        engine._defined_symbols.add(function.llvm_cpython_wrapper_name)
    result = rebuild(context, ((name, kind, (machine_code, nothing)), function, *rest))

    @functools.cache
    def for_linking() -> Any:
        module = binding.parse_bitcode(bitcode)
        engine._load_defined_symbols(module)
        return module

    result.library._get_module_for_linking = for_linking
    return result


def _compile(function: Function, **options: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    # numba reads these once, when the function is decorated.
    config = numba.config
    previous = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR = str(cache_folder(function.__module__))
    config.CACHE_LOCATOR_CLASSES = _LOCATORS
    try:
        jit = numba.njit(cache=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        dispatcher = jit(function)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = previous
    cache = dispatcher._cache._impl
    cache.rebuild = functools.partial(_rebuilt, cache.rebuild)
    # Left alone, numba compiles a callee once more for every constant that is passed to it.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: resolve(
        [*map(numba.types.unliteral, args)], kws
    )
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile a function that may allocate arrays."""
    return _compile(function, _nrt=True)


def leaf(function: Function) -> Function:
    """Compile a function that allocates nothing, without the reference counts on its arrays."""
    return _compile(function, _nrt=False)


def threaded(function: Function) -> Function:
    """Compile a leaf that lets go of Python's lock, so that several threads can run it at once."""
    return _compile(function, _nrt=False, nogil=True)


def inline(function: Function) -> Function:
    """Compile a small leaf into its callers. Python cannot call it."""
    return _compile(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)


def inner(function: Function) -> Function:
    """Compile a leaf that only kernels call, which spares the compiler its Python wrapper."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True)

"""The decorators that compile kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from worlds._kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = KernelCache(function)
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

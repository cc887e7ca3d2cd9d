"""Building blocks for the few loops that NumPy cannot express."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    if getattr(sys, "frozen", False):
        # numba names its cache after the source's path, which in a bundle is a relative one.
        # It also drops what another executable stored, so each needs a cache of its own.
        source = os.path.join(sys.executable, f"{function.__module__}.py")
        function.__code__ = function.__code__.replace(co_filename=source)
    jit = partial(numba.njit, nogil=True, error_model="numpy")
    try:
        return cast(Function, jit(cache=True)(function))
    except RuntimeError:  # no folder can be written to, so each process compiles anew
        return cast(Function, jit()(function))


@intrinsic
def _count_bits(context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


popcount = cast(Callable[[Any], int], _count_bits)


@compiled
def squared_distance(a: np.ndarray, row_a: int, b: np.ndarray, row_b: int) -> np.int32:
    """Between two rows of uint8 matrices."""
    # The casts stop numba from widening to 64 bits, which would defeat vector instructions.
    total = np.int32(0)
    for column in range(a.shape[1]):
        difference = np.int32(np.int32(a[row_a, column]) - np.int32(b[row_b, column]))
        total = np.int32(total + np.int32(difference * difference))
    return total

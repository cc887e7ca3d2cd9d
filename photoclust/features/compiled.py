"""Building blocks for the few loops that NumPy cannot express."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_RUN = 128  # the length of most descriptors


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


@intrinsic
def _square_run(context: Any, a: Any, b: Any) -> Any:
    """The squared distance between the `_RUN` bytes at two addresses.

    It subtracts in 16 bits, which takes half the instructions of what numba makes of a loop.
    """

    def generate(context: Any, builder: Any, signature: Any, addresses: Any) -> Any:
        narrow, half, wide = (ir.VectorType(ir.IntType(bits), _RUN) for bits in (8, 16, 32))
        ours, theirs = (
            builder.zext(builder.load(builder.inttoptr(at, narrow.as_pointer()), align=1), half)
            for at in addresses
        )
        differences = builder.sext(builder.sub(ours, theirs), wide)
        summing = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(wide.element, [wide]),
            f"llvm.vector.reduce.add.v{_RUN}i32",
        )
        return builder.call(summing, [builder.mul(differences, differences)])

    return numba.int32(numba.intp, numba.intp), generate


_squared_run = cast(Callable[[int, int], np.int32], _square_run)


@compiled
def squared_distance(a: np.ndarray, row_a: int, b: np.ndarray, row_b: int) -> np.int32:
    """Between two rows of uint8 matrices."""
    if a.shape[1] == _RUN and a.strides[1] == b.strides[1] == 1:
        return _squared_run(
            a.ctypes.data + row_a * a.strides[0], b.ctypes.data + row_b * b.strides[0]
        )
    # The casts stop numba from widening to 64 bits, which would defeat vector instructions.
    total = np.int32(0)
    for column in range(a.shape[1]):
        difference = np.int32(np.int32(a[row_a, column]) - np.int32(b[row_b, column]))
        total = np.int32(total + np.int32(difference * difference))
    return total


def start_numba() -> None:
    """The first compiled loop that a process calls takes far longer to load than any other."""
    nothing = np.zeros((1, 1), np.uint8)
    squared_distance(nothing, 0, nothing, 0)

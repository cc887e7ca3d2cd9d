"""Asking for memory ahead of time, in a compiled loop. A large index waits for little else."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic


@intrinsic
def _prefetch(context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        reading, every_cache, data = number(0), number(3), number(1)
        builder.call(
            function, [builder.inttoptr(arguments[0], pointer), reading, every_cache, data]
        )
        return context.get_dummy_value()

    return numba.void(numba.intp), generate


prefetch = cast(Callable[[int], None], _prefetch)

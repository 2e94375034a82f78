# mypy: allow-untyped-decorators, allow-subclassing-any
"""Compiles kernels with numba, and tells it how to do the two primitives in `kernels`."""

import inspect
import operator
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from bakeoff.core.numeric import kernels

VECTOR = ir.VectorType(ir.DoubleType(), kernels.LANES)
SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
# Kernels allocate nothing, so they can do without reference counting.
LEAN = {"_nrt": False, "error_model": "numpy"}
INLINED = LEAN | {"forceinline": True}


def compile_kernel(function: Callable[..., Any], helpers: Iterable[Callable[..., Any]]) -> Any:
    for helper in helpers:
        _register(helper)
    return _compile(function)


@cache
def _register(helper: Callable[..., Any]) -> None:
    register_jitable(**INLINED)(helper)


@cache
def _compile(function: Callable[..., Any]) -> Any:
    if numba.config.DISABLE_JIT:
        return function
    parameters = inspect.signature(function).parameters.values()
    signature = tuple(_numba_type(parameter.annotation) for parameter in parameters)
    dispatcher = numba.njit(nogil=True, **LEAN)(function)
    try:
        dispatcher._cache = _QuickCache(function)
        dispatcher.compile(signature)
    except (RuntimeError, OSError):  # no writable folder for the cache
        return numba.njit(signature, nogil=True, **LEAN)(function)
    dispatcher.disable_compile()
    return dispatcher


class _QuickCache(FunctionCache):
    """Loads machine code without first importing all that numba needs to compile, and SciPy.

    That halves the wait. It is safe because lean kernels call nothing in numba's runtime.
    """

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        target_context.refresh = lambda: None  # under numba's lock; compiling refreshes anew
        try:
            return super().load_overload(signature, target_context)
        finally:
            del target_context.refresh


def _numba_type(annotation: Any) -> Any:
    if annotation in SCALARS:
        return SCALARS[annotation]
    element, dimensions, writable = annotation.__metadata__
    return types.Array(getattr(types, element), dimensions, "C", readonly=not writable)


class Lanes(types.Type):
    """Eight numbers in a vector register."""

    def __init__(self) -> None:
        super().__init__("bakeoff.Lanes")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, VECTOR)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(array.data, [values[1]])


@intrinsic
def _load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, VECTOR.as_pointer()), align=8)

    return Lanes()(array, types.int64), emit


@intrinsic
def _fetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, word = _address(context, builder, signature, values), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data

    return types.void(array, types.int64), emit


@intrinsic
def _multiply(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda context, builder, signature, values: builder.fmul(*values)


@intrinsic
def _add(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda context, builder, signature, values: builder.fadd(*values)


@intrinsic
def _lane(_: Any, lanes: Any, index: Any) -> Any:
    signature = types.float64(lanes, types.int64)
    return signature, lambda context, builder, signature, values: builder.extract_element(*values)


@overload(kernels.products, jit_options=INLINED, strict=False)
def _products(X: Any, i: Any, w: Any, j: Any) -> Any:
    return lambda X, i, w, j: _multiply(_load(X, i * X.shape[1] + j), _load(w, j))


@overload(kernels.prefetch, jit_options=INLINED, strict=False)
def _prefetch(array: Any, offset: Any) -> Any:
    return lambda array, offset: _fetch(array, offset)


@overload(operator.add, jit_options=INLINED, strict=False)
def _add_lanes(a: Any, b: Any) -> Any:
    return (lambda a, b: _add(a, b)) if isinstance(a, Lanes) else None


@overload(operator.getitem, jit_options=INLINED, strict=False)
def _get_lane(lanes: Any, index: Any) -> Any:
    return (lambda lanes, index: _lane(lanes, index)) if isinstance(lanes, Lanes) else None

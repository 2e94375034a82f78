# mypy: allow-untyped-decorators, allow-subclassing-any
"""Tells numba how to do what `rows` can only describe in Python."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from bakeoff.core.numeric import rows

VECTOR = ir.VectorType(ir.DoubleType(), rows.LANES)
INLINED = {"error_model": "numpy", "forceinline": True}
OVERLOADED = {rows.products, rows.add_lanes, rows.prefetch, *rows.BY_LAYOUT}


class Lanes(types.Type):
    """Eight numbers in a vector register."""

    def __init__(self) -> None:
        super().__init__("bakeoff.Lanes")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, VECTOR)


def _lies_in_lanes(*arrays: Any) -> bool:
    """If not, compiling fails and plain Python runs."""
    return all(array.layout == "C" and array.dtype == types.float64 for array in arrays)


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
def _store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        builder.store(values[2], builder.bitcast(address, VECTOR.as_pointer()), align=8)

    return types.void(array, types.int64, lanes), emit


@intrinsic
def _spread(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = VECTOR(ir.Undefined)
        for index in range(rows.LANES):
            lanes = builder.insert_element(lanes, values[0], ir.IntType(32)(index))
        return lanes

    return Lanes()(types.float64), emit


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


@overload(rows.products, jit_options=INLINED, strict=False)
def _products(X: Any, i: Any, w: Any, j: Any) -> Any:
    if not _lies_in_lanes(X, w):
        return None
    return lambda X, i, w, j: _multiply(_load(X, i * X.shape[1] + j), _load(w, j))


@overload(rows.add_lanes, jit_options=INLINED, strict=False)
def _add_to_weights(w: Any, step: Any, X: Any, i: Any, j: Any) -> Any:
    if not (_lies_in_lanes(X, w) and w.mutable):
        return None
    return lambda w, step, X, i, j: _store(
        w, j, _load(w, j) + _multiply(_spread(step), _load(X, i * X.shape[1] + j))
    )


@overload(rows.prefetch, jit_options=INLINED, strict=False)
def _prefetch(array: Any, offset: Any) -> Any:
    return lambda array, offset: _fetch(array, offset)


@overload(operator.add, jit_options=INLINED, strict=False)
def _add_lanes(a: Any, b: Any) -> Any:
    return (lambda a, b: _add(a, b)) if isinstance(a, Lanes) else None


@overload(operator.getitem, jit_options=INLINED, strict=False)
def _get_lane(lanes: Any, index: Any) -> Any:
    return (lambda lanes, index: _lane(lanes, index)) if isinstance(lanes, Lanes) else None


@intrinsic
def _borrowed(_: Any, values: Any) -> Any:
    """The same arrays without owners, for whom numba would keep count: 10 ns a call."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        def borrow(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                for n, part in enumerate(kind):
                    borrowed = borrow(part, builder.extract_value(value, n))
                    value = builder.insert_value(value, borrowed, n)
            elif isinstance(kind, types.Array):
                field = context.data_model_manager[kind].get_field_position("meminfo")
                value = builder.insert_value(value, value.type.elements[field](None), field)
            return value

        return borrow(values, given[0])

    return values(values), emit


def _choose_by_layout(primitive: Any, dense: Any, sparse: Any) -> None:
    @overload(primitive, jit_options=INLINED, strict=False)
    def choose(*arguments: Any) -> Any:
        chosen = sparse if any(isinstance(a, types.BaseNamedTuple) for a in arguments) else dense
        return lambda *arguments: chosen(*_borrowed(arguments))


for _primitive, _versions in rows.BY_LAYOUT.items():
    _choose_by_layout(_primitive, *_versions)

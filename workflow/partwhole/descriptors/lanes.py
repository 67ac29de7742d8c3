"""A row of 128 16-bit integers as one value inside kernels, which LLVM keeps in vector registers.

numba vectorises only loops over memory, and so cannot carry a row of sums from one step to the next in
registers. These are LLVM's own portable vector operations. `+` and `-` saturate instead of wrapping. A
comparison gives -1 where it holds, and 0 elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from partwhole.jit import helper

LANES = 128  # an outline's 100 points, rounded up: LLVM takes apart a vector that is no power of two
HIGHEST = 2**15 - 1

Lanes = Any  # exists only in compiled code
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_I16, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _LanesType("Lanes")


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), arguments)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """To a row of a contiguous int16 array (rows, LANES), from the first two arguments."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.int64)
    return builder.bitcast(builder.gep(data, [builder.mul(row, _I64(LANES))]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, rows: Any, row: Any) -> Any:
    """rows[row], of a contiguous int16 array (rows, LANES)."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=2)

    return _LANES(types.int16[:, ::1], row), build


@intrinsic
def store(_: Any, rows: Any, row: Any, values: Any) -> Any:
    """rows[row] = values"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=2)

    return types.void(types.int16[:, ::1], row, _LANES), build


@intrinsic
def full(_: Any, value: Any) -> Any:
    """The same number in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _I32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)(None))

    return _LANES(types.int16), build


@intrinsic
def arange(_: Any) -> Any:
    """Each lane's own number."""
    return _LANES(), lambda *_: _VECTOR(list(range(LANES)))


@intrinsic
def where(_: Any, comparison: Any, if_true: Any, if_false: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.icmp_signed("<", arguments[0], _VECTOR(None)), *arguments[1:])

    return _LANES(_LANES, _LANES, _LANES), build


@intrinsic
def lowest(_: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"vector.reduce.smin.v{LANES}i16", _I16, *arguments)

    return types.int16(_LANES), build


@intrinsic
def total(_: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = builder.sext(arguments[0], ir.VectorType(_I32, LANES))
        return _call(builder, f"vector.reduce.add.v{LANES}i32", _I32, wide)

    return types.int32(_LANES), build


@intrinsic
def first(_: Any, comparison: Any) -> Any:
    """The first lane in which it holds. There must be one."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed("<", arguments[0], _VECTOR(None)), ir.IntType(LANES))
        return builder.trunc(builder.cttz(bits, cgutils.true_bit), _I32)

    return types.uint32(_LANES), build


def _define(function: Callable[..., Any], build: Callable[[Any, Any, Any], Any]) -> None:
    """Make a Python operator or built-in work lane by lane."""
    type_callable(function)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(function, _LANES, _LANES)(lambda _, builder, __, both: build(builder, *both))


def _llvm(name: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: _call(builder, f"{name}.v{LANES}i16", _VECTOR, a, b)


def _comparison(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.sext(builder.icmp_signed(sign, a, b), _VECTOR)


def minimum(a: Lanes, b: Lanes) -> Lanes:
    raise NotImplementedError("only inside kernels")


def maximum(a: Lanes, b: Lanes) -> Lanes:
    raise NotImplementedError("only inside kernels")


_define(operator.add, _llvm("sadd.sat"))
_define(operator.sub, _llvm("ssub.sat"))
_define(operator.mul, lambda builder, a, b: builder.mul(a, b))
_define(operator.mod, lambda builder, a, b: builder.urem(a, b))
_define(operator.and_, lambda builder, a, b: builder.and_(a, b))
_define(operator.rshift, lambda builder, a, b: builder.ashr(a, b))
_define(operator.eq, _comparison("=="))
_define(operator.lt, _comparison("<"))
_define(minimum, _llvm("smin"))
_define(maximum, _llvm("smax"))


@helper
def clip(values: Lanes, limit: int) -> Lanes:
    """To between -limit and limit."""
    return maximum(full(-limit), minimum(values, full(limit)))

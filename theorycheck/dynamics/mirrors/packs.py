"""A pack holds one number of each of several runs, and compiled code treats it as one number.

Each operation acts on all its lanes by the processor's vector instructions, and never mixes them.
A comparison gives 1 or 0 in each lane.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numba.np.arrayobj import populate_array

WIDTH = 16
_FLOATS, _WORDS = (ir.VectorType(lane, WIDTH) for lane in (ir.DoubleType(), ir.IntType(64)))
# Products may fuse with sums, but no sum is reordered.
_FLAGS = "contract", "nnan", "nsz"
# numba's contexts have no published types.
type Context = Any
# From a builder of LLVM's code and the operands, to the result.
type Emit = Callable[..., ir.Value]


class Pack(types.Type):
    pass


PACK = Pack("pack")


@register_model(Pack)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Context, kind: Pack) -> None:
        super().__init__(manager, kind, _FLOATS)


@intrinsic
def packs(_: Context, rows: types.Array) -> tuple:
    """A view of a contiguous float64 array of shape (count, WIDTH) as `count` packs."""
    kind = types.Array(PACK, 1, "C", aligned=False)

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: list) -> ir.Value:
        source = context.make_array(rows)(context, builder, args[0])
        view = context.make_array(kind)(context, builder)
        data = builder.bitcast(source.data, view.data.type)
        count, size = builder.extract_value(source.shape, 0), 8 * WIDTH
        stride = context.get_constant(types.intp, size)
        populate_array(view, data, [count], [stride], size, meminfo=None)
        return view._getvalue()

    return kind(rows), emit


def define(function: Callable, arity: int, emit: Emit, result: types.Type = PACK) -> None:
    """Let `function` take packs. A plain number beside them stands in every lane."""

    def typer(*kinds: types.Type) -> types.Type | None:
        return result if PACK in kinds else None

    def lower(context: Context, builder: ir.IRBuilder, signature: Context, args: list) -> ir.Value:
        def packed(value: ir.Value, kind: types.Type) -> ir.Value:
            if kind == PACK:
                return value
            return _joined(builder, [context.cast(builder, value, kind, types.float64)] * WIDTH)

        return emit(builder, *map(packed, args, signature.args))

    # numba reads the arity off the typer.
    typers = lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c)
    type_callable(function)(lambda _: typers[arity - 1])
    for kinds in product((Pack, types.Number), repeat=arity):
        if Pack in kinds:
            lower_builtin(function, *kinds)(lower)


def _joined(builder: ir.IRBuilder, lanes: list[ir.Value]) -> ir.Value:
    pack = _FLOATS(ir.Undefined)
    for k, lane in enumerate(lanes):
        pack = builder.insert_element(pack, lane, cgutils.int32_t(k))
    return pack


def _arithmetic(name: str) -> Emit:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=_FLAGS)


def _holds(builder: ir.IRBuilder, relation: str, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.fcmp_ordered(relation, a, b, flags=_FLAGS)


def _comparison(relation: str) -> Emit:
    return lambda builder, a, b: builder.uitofp(_holds(builder, relation, a, b), _FLOATS)


def instruction(name: str) -> Emit:
    """One of LLVM's, on floats or on packs."""

    def emit(builder: ir.IRBuilder, *args: ir.Value) -> ir.Value:
        kind = args[0].type
        full = f"llvm.{name}.v{WIDTH}f64" if kind == _FLOATS else f"llvm.{name}.f64"
        signature = ir.FunctionType(kind, [kind] * len(args))
        function = cgutils.get_or_insert_function(builder.module, signature, full)
        return builder.call(function, args, fastmath=_FLAGS)

    return emit


def select(builder: ir.IRBuilder, test: ir.Value, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(_holds(builder, "!=", test, _FLOATS(None)), a, b)


def in_any_lane(builder: ir.IRBuilder, test: ir.Value) -> ir.Value:
    bits = builder.bitcast(_holds(builder, "!=", test, _FLOATS(None)), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def into_exponent(builder: ir.IRBuilder, a: ir.Value) -> ir.Value:
    return builder.bitcast(builder.shl(builder.bitcast(a, _WORDS), _WORDS([52] * WIDTH)), _FLOATS)


@intrinsic
def take(_: Context, numbers: types.Array, places: Pack) -> tuple:
    """`numbers[place]` in each lane, from a contiguous float64 array."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: list) -> ir.Value:
        data = context.make_array(numbers)(context, builder, args[0]).data
        whole = builder.fptosi(args[1], ir.VectorType(cgutils.int32_t, WIDTH))
        lanes = (builder.extract_element(whole, cgutils.int32_t(k)) for k in range(WIDTH))
        return _joined(builder, [builder.load(builder.gep(data, [lane])) for lane in lanes])

    return PACK(numbers, places), emit


@intrinsic
def from_each(_: Context, arrays: types.UniTuple, place: types.Integer) -> tuple:
    """Lane k is `arrays[k][place]`, from WIDTH contiguous float64 arrays."""

    def emit(context: Context, builder: ir.IRBuilder, _: object, args: list) -> ir.Value:
        each = cgutils.unpack_tuple(builder, args[0])
        starts = (context.make_array(arrays.dtype)(context, builder, one).data for one in each)
        return _joined(builder, [builder.load(builder.gep(start, args[1:])) for start in starts])

    return PACK(arrays, types.intp), emit


@intrinsic
def lane(_: Context, pack: Pack, k: types.Integer) -> tuple:
    def emit(_: Context, builder: ir.IRBuilder, __: object, args: list) -> ir.Value:
        return builder.extract_element(*args)

    return types.float64(pack, types.intp), emit


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        define(_operator, 2, _arithmetic(_instruction))
for _name, _relation in {"gt": ">", "lt": "<", "eq": "==", "ne": "!="}.items():
    define(getattr(operator, _name), 2, _comparison(_relation))
define(max, 2, instruction("maxnum"))
define(min, 2, instruction("minnum"))
define(abs, 1, instruction("fabs"))
define(np.rint, 1, instruction("rint"))

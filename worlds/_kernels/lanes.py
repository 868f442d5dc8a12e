"""Arithmetic on several float32 numbers at once, which numba does not offer.

These are LLVM's own vectors, so they compile for any processor, to the widest instructions that it
has. No two operations are fused, so every processor gives the same answer.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model


class Lanes:
    """A vector while code is being generated: each operator writes the instruction for it."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    @classmethod
    def load(cls, builder: Any, address: Any, width: int) -> Lanes:
        vector = builder.bitcast(address, ir.VectorType(ir.FloatType(), width).as_pointer())
        return cls(builder, builder.load(vector, align=4))

    def spread(self, number: Any) -> Lanes:
        """As many lanes as these, each holding one double."""
        builder, kind = self.builder, self.value.type
        single = builder.fptrunc(number, kind.element)
        first = builder.insert_element(kind(ir.Undefined), single, cgutils.int32_t(0))
        zeros = ir.VectorType(cgutils.int32_t, kind.count)(None)
        return Lanes(builder, builder.shuffle_vector(first, first, zeros))

    def _operand(self, other: Lanes | float) -> Any:
        return other.value if isinstance(other, Lanes) else self.value.type(float(other))

    def _call(self, name: str) -> Lanes:
        kind = self.value.type
        function = cgutils.get_or_insert_function(
            self.builder.module, ir.FunctionType(kind, [kind]), f"llvm.{name}.v{kind.count}f32"
        )
        return Lanes(self.builder, self.builder.call(function, [self.value]))

    def __add__(self, other: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.fadd(self.value, self._operand(other)))

    def __sub__(self, other: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.fsub(self.value, self._operand(other)))

    def __mul__(self, other: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.fmul(self.value, self._operand(other)))

    def __gt__(self, other: Lanes | float) -> Lanes:
        """False where either is NaN."""
        return Lanes(self.builder, self.builder.fcmp_ordered(">", self.value, self._operand(other)))

    def __or__(self, other: Lanes) -> Lanes:
        return Lanes(self.builder, self.builder.or_(self.value, other.value))

    def __abs__(self) -> Lanes:
        return self._call("fabs")

    def sqrt(self) -> Lanes:
        return self._call("sqrt")

    def positive(self) -> Lanes:
        """Zero in place of what is negative or NaN."""
        kept = self.builder.select((self > 0.0).value, self.value, self._operand(0.0))
        return Lanes(self.builder, kept)

    def bits(self) -> Any:
        """The outcome of a comparison as an int64, a bit for each lane."""
        packed = self.builder.bitcast(self.value, ir.IntType(self.value.type.count))
        return self.builder.zext(packed, ir.IntType(64))


class _Row(types.Type):
    """Eight float32 that a kernel keeps in one register."""


ROW, _VECTOR = _Row("Row"), ir.VectorType(ir.FloatType(), 8)
register_model(_Row)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def row_address(context: Any, builder: Any, kind: Any, arguments: Any, length: int) -> Any:
    """Where a row begins. The first arguments are a contiguous array, whose rows have that length,
    and the row's number."""
    array, row = arguments[:2]
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(data, [builder.mul(row, row.type(length))])


@intrinsic
def get_row(typing: Any, array: Any, row: Any) -> Any:
    """From an N×8 array of float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = row_address(context, builder, array, arguments, _VECTOR.count)
        return Lanes.load(builder, address, _VECTOR.count).value

    return ROW(array, types.intp), generate


@intrinsic
def put_row(typing: Any, array: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = row_address(context, builder, array, arguments, _VECTOR.count)
        builder.store(arguments[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, ROW), generate


@intrinsic
def row_of(typing: Any, number: Any) -> Any:
    """Eight of one number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return Lanes(builder, _VECTOR(None)).spread(arguments[0]).value

    return ROW(types.float64), generate


@intrinsic
def lesser(typing: Any, first: Any, second: Any) -> Any:
    """In each lane of two rows."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments), *arguments)

    return ROW(ROW, ROW), generate


@intrinsic
def lane(typing: Any, row: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return types.float32(ROW, types.intp), generate

"""A table's columns, read off its row Struct, so that Parquet and Croissant cannot drift from the JSON."""

from typing import NamedTuple

from msgspec import Struct, inspect


class Column(NamedTuple):
    name: str
    holds: "type | tuple[Column, ...]"
    """str, int, float or bool, or the columns inside it."""
    repeated: bool


SCALARS: dict[type, type] = {
    inspect.StrType: str,
    inspect.LiteralType: str,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.BoolType: bool,
}


def columns_of(row_shape: type[Struct]) -> tuple[Column, ...]:
    shape = inspect.type_info(row_shape)
    assert isinstance(shape, inspect.StructType)
    return tuple(_column(field.name, field.type) for field in shape.fields)


def _column(name: str, shape: inspect.Type) -> Column:
    match shape:
        case inspect.ListType(item_type=item):
            return _column(name, item)._replace(repeated=True)
        case inspect.UnionType(types=(given, inspect.NoneType())):
            return _column(name, given)
        case inspect.StructType(cls=inner):
            return Column(name, columns_of(inner), False)
    return Column(name, SCALARS[type(shape)], False)

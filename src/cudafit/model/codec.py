"""Loading and dumping records by their annotations.

A record is a NamedTuple. A field that has a default may be absent from a document. A field whose JSON name Python
reserves ends in an underscore. A record that is stored ends with the field `rest`, so that it survives a round trip.
"""

import collections.abc
import enum
import functools
import typing
from typing import Any, Dict, Iterable, List, Optional, Type, TypeVar, Union

# A document at one of the edges: a module's arguments or answer, a file, or the output of --json.
Json = Dict[str, Any]
T = TypeVar("T")


class Rest:
    """What a document says beyond a record's values: the keys that we do not know, and which of ours it leaves out."""

    def __init__(self, absent: Iterable[str] = (), unknown: Optional[Json] = None) -> None:
        self.absent = frozenset(absent)
        self.unknown = unknown or {}

    def __eq__(self, other: object) -> bool:
        """A field that is absent means the same as one that has its default."""
        return isinstance(other, Rest) and self.unknown == other.unknown

    def __hash__(self) -> int:
        return len(self.unknown)

    def __repr__(self) -> str:
        return f"Rest({sorted(self.absent)}, {self.unknown})"


def omitting(*names: str) -> Rest:
    """Return the `rest` of a record whose named fields are left out for as long as they have their defaults."""
    return Rest(names)


class Malformed(ValueError):
    """A document does not fit a record. `place` lists the keys that lead to the fault, the outermost first."""

    def __init__(self) -> None:
        super().__init__()
        self.place: List[str] = []

    def __str__(self) -> str:
        return f"{'.'.join(self.place) or 'the document'} is missing or malformed"


@functools.lru_cache(maxsize=None)
def _field_types(record_type: Any) -> Dict[str, Any]:
    return {name: kind for name, kind in typing.get_type_hints(record_type).items() if name != "rest"}


def _load_at(key: str, kind: Any, value: object) -> Any:
    try:
        return _load(kind, value)
    except Malformed as error:
        error.place.insert(0, key)
        raise


def _load_record(record_type: Any, document: Json) -> Any:
    values, absent, unknown = {}, [], dict(document)
    for name, kind in _field_types(record_type).items():
        key = name.rstrip("_")
        if key in document:
            values[name] = _load_at(key, kind, unknown.pop(key))
        elif name in record_type._field_defaults:
            absent.append(name)
        else:
            error = Malformed()
            error.place.append(key)
            raise error
    if "rest" in record_type._fields:
        values["rest"] = Rest(absent, unknown)
    return record_type(**values)


def _load_union(kinds: Iterable[Any], value: object) -> Any:
    errors = []
    for kind in kinds:
        try:
            return _load(kind, value)
        except Malformed as error:
            errors.append(error)
    raise errors[0]


def _load(kind: Any, value: object) -> Any:
    origin = getattr(kind, "__origin__", None)
    if kind is Any:
        return value
    if origin is Union:
        return _load_union(kind.__args__, value)
    if origin and issubclass(origin, collections.abc.Mapping):
        if isinstance(value, dict):
            key_type, item_type = kind.__args__
            return {_load_at(str(key), key_type, key): _load_at(key, item_type, item) for key, item in value.items()}
    elif origin:
        if isinstance(value, (list, tuple)):
            return [_load_at(str(place), kind.__args__[0], item) for place, item in enumerate(value)]
    elif hasattr(kind, "_fields"):
        if isinstance(value, dict):
            return _load_record(kind, value)
    elif issubclass(kind, enum.Enum):
        if isinstance(value, str):
            return kind(value)
    elif isinstance(value, bool):
        if kind is bool:
            return value
    elif isinstance(value, (int, float) if kind is float else kind):
        return value
    raise Malformed


def load(record_type: Type[T], document: object) -> T:
    """Make a record from its JSON, or raise Malformed."""
    record: T = _load(record_type, document)
    return record


def load_optional(record_type: Type[T], document: object) -> Optional[T]:
    """Make a record from its JSON, where null or an empty object stands for none."""
    return load(record_type, document) if document else None


def load_list(record_type: Type[T], documents: Iterable[object]) -> List[T]:
    """Make a record from each of several documents."""
    return [load(record_type, document) for document in documents]


def dump(value: Any) -> Any:
    """Turn a record, or anything that holds records, into plain JSON values."""
    if hasattr(value, "_fields"):
        rest = getattr(value, "rest", Rest())
        document = dict(rest.unknown)
        for name, item in zip(value._fields, value):
            if name != "rest" and not (name in rest.absent and item == value._field_defaults[name]):
                document[name.rstrip("_")] = dump(item)
        return document
    if isinstance(value, dict):
        return {dump(key): dump(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [dump(item) for item in value]
    return value.value if isinstance(value, enum.Enum) else value

from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ABILITY_PULL: Ability
ABILITY_RESIDUALS: Ability
ABILITY_SAMPLE: Ability
ABILITY_TRANSFER: Ability
ABILITY_UNSPECIFIED: Ability
ABILITY_VARIANCE: Ability
ABILITY_WARM_START: Ability
DESCRIPTOR: _descriptor.FileDescriptor

class Description(_message.Message):
    __slots__ = ["abilities"]
    ABILITIES_FIELD_NUMBER: _ClassVar[int]
    abilities: _containers.RepeatedScalarFieldContainer[Ability]
    def __init__(self, abilities: _Optional[_Iterable[_Union[Ability, str]]] = ...) -> None: ...

class Empty(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Query(_message.Message):
    __slots__ = ["seed", "slot", "table"]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    seed: int
    slot: int
    table: Table
    def __init__(self, slot: _Optional[int] = ..., table: _Optional[_Union[Table, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class Source(_message.Message):
    __slots__ = ["columns", "name", "w", "x"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    W_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedScalarFieldContainer[int]
    name: str
    w: Table
    x: Table
    def __init__(self, name: _Optional[str] = ..., w: _Optional[_Union[Table, _Mapping]] = ..., x: _Optional[_Union[Table, _Mapping]] = ..., columns: _Optional[_Iterable[int]] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ["rows"]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, rows: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Training(_message.Message):
    __slots__ = ["noise", "quick", "refined", "seed", "slot", "sources", "w", "warm_start", "x"]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    QUICK_FIELD_NUMBER: _ClassVar[int]
    REFINED_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    WARM_START_FIELD_NUMBER: _ClassVar[int]
    W_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    noise: float
    quick: bool
    refined: bool
    seed: int
    slot: int
    sources: _containers.RepeatedCompositeFieldContainer[Source]
    w: Table
    warm_start: WarmState
    x: Table
    def __init__(self, slot: _Optional[int] = ..., w: _Optional[_Union[Table, _Mapping]] = ..., x: _Optional[_Union[Table, _Mapping]] = ..., seed: _Optional[int] = ..., quick: bool = ..., sources: _Optional[_Iterable[_Union[Source, _Mapping]]] = ..., warm_start: _Optional[_Union[WarmState, _Mapping]] = ..., noise: _Optional[float] = ..., refined: bool = ...) -> None: ...

class WarmState(_message.Message):
    __slots__ = ["data"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class Ability(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

"""The few messages of onnx.proto that Cinq's networks use, read with a pure-Python protobuf library."""

from dataclasses import dataclass, field
from typing import Annotated

from pure_protobuf.annotations import Field
from pure_protobuf.message import BaseMessage


@dataclass
class Tensor(BaseMessage):
    dims: Annotated[list[int], Field(1, packed=False)] = field(default_factory=list)
    data_type: Annotated[int, Field(2)] = 0
    name: Annotated[str, Field(8)] = ""
    raw_data: Annotated[bytes, Field(9)] = b""


@dataclass
class Attribute(BaseMessage):
    name: Annotated[str, Field(1)] = ""
    integer: Annotated[int, Field(3)] = 0


@dataclass
class Node(BaseMessage):
    inputs: Annotated[list[str], Field(1)] = field(default_factory=list)
    outputs: Annotated[list[str], Field(2)] = field(default_factory=list)
    operator: Annotated[str, Field(4)] = ""
    attributes: Annotated[list[Attribute], Field(5)] = field(default_factory=list)
    domain: Annotated[str, Field(7)] = ""


@dataclass
class Value(BaseMessage):
    name: Annotated[str, Field(1)] = ""


@dataclass
class Graph(BaseMessage):
    nodes: Annotated[list[Node], Field(1)] = field(default_factory=list)
    initializers: Annotated[list[Tensor], Field(5)] = field(default_factory=list)
    inputs: Annotated[list[Value], Field(11)] = field(default_factory=list)
    outputs: Annotated[list[Value], Field(12)] = field(default_factory=list)


@dataclass
class Model(BaseMessage):
    graph: Annotated[Graph, Field(7)] = field(default_factory=Graph)

"""The codes of MS-NRBF, the format of .NET's BinaryFormatter, that task files use."""

import struct
from enum import IntEnum

HEADER_SIZE = 17


class Record(IntEnum):
    HEADER = 0
    KNOWN_CLASS = 1  # an instance of a class that an earlier record described
    SYSTEM_CLASS = 4
    CLASS = 5
    STRING = 6
    ARRAY = 7
    PRIMITIVE = 8
    REFERENCE = 9
    NULL = 10
    END = 11
    LIBRARY = 12
    FEW_NULLS = 13
    MANY_NULLS = 14
    OBJECT_ARRAY = 16


class Member(IntEnum):
    """What a member of a class is declared to hold."""

    PRIMITIVE = 0
    STRING = 1
    OBJECT = 2
    SYSTEM_CLASS = 3
    CLASS = 4


class Primitive(IntEnum):
    BOOLEAN = 1
    DOUBLE = 6
    INT32 = 8
    SINGLE = 11


LAYOUTS = {
    Primitive.BOOLEAN: struct.Struct("<?"),
    Primitive.DOUBLE: struct.Struct("<d"),
    Primitive.INT32: struct.Struct("<i"),
    Primitive.SINGLE: struct.Struct("<f"),
}

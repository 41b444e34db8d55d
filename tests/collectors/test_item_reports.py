import math

import pyarrow as pa
import pytest

from collectors.tables.item_reports import read_item_reports
from pagiclient import ProtocolError
from pagiclient.protocol.codec import CODECS

REPORTS = {
    "text": ['getInfoAboutItem,"NA,1E-05,-Infinity,0,-0.1962', "getInfoAboutItem,007,1,2,3,4"],
    "json": [
        '{"name":"\\"NA","x":1e-5,"y":-Infinity,"vx":0.0,"vy":-0.1962}',
        '{"name":"007","x":1.0,"y":2.0,"vx":3.0,"vy":4.0}',
    ],
}
OTHERS = [
    "BP,1,2",
    "getInfoAboutItem,a,ERR:Item_Name_Not_Found",
    "getInfoAboutItem,a,ERR:Object_Deleted",
    "getInfoAboutItem,a,1,2,3,",
    "getInfoAboutItem,a,1,2,3,4\ragain,a,1,2,3,4",
    '{"name":"a","x":1.0}',
    '{"name":',
]


@pytest.mark.parametrize("other", OTHERS)
def test_only_reports_are_read_whatever_lies_between(dialect, other):
    first, second = REPORTS[dialect]
    positions, table = read_item_reports(pa.array([first, other, second]), CODECS[dialect])
    assert [*positions] == [0, 2]
    assert [[*row.values()] for row in table.to_pylist()] == [
        ['"NA', 1e-5, -math.inf, 0, -0.1962],
        ["007", 1, 2, 3, 4],
    ]


def test_decimal_commas_are_refused_in_bulk_too():
    with pytest.raises(ProtocolError, match="decimal commas"):
        read_item_reports(pa.array(["getInfoAboutItem,a,1,5,2,0,0"]), CODECS["text"])

import pytest

from starnav.errors import StarnavError
from starnav.formats import jsontext

WHOLE = '{"name": "NaN \\" \\u00e9 //",\n"list": [-1.5e+3, true, null, {"a": []}]\n}'


@pytest.mark.parametrize("length", range(1, len(WHOLE)))
def test_json_cut_anywhere_is_called_truncated(length):
    with pytest.raises(StarnavError, match="truncated"):
        jsontext.members(WHOLE[:length])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (WHOLE.replace("true", "-Infinity"), "line 2: NaN and Infinity"),
        (WHOLE.replace("true", "NaN") + "x", "line 2: NaN and Infinity"),
        (WHOLE.replace("true", "/* no */ true"), "line 2: JSON allows no comments"),
        (WHOLE + "\n```", "line 4: JSON allows no comments or code fences"),
        (WHOLE + " more", "line 3: not valid JSON .*column 3"),
        (WHOLE.replace("true,", "true"), "line 2: not valid JSON .*column 24"),
    ],
)
def test_a_fault_is_given_with_its_line(text, reason):
    with pytest.raises(StarnavError, match=reason):
        jsontext.members(text)

import pytest

from tests.running import error_of, write


def test_errors():
    assert error_of(f"segment -u {write('a.txt', '好 3' + chr(10) + 'Blue Fern')}") == (
        'a.txt:2: "Blue Fern" is not `word [frequency] [tag]`; '
        "if the word has a space in it, put a tab after the word"
    )
    assert error_of(f"segment -u {write('b.txt', '蓝莓酱'.encode('gbk'))}") == (
        "b.txt:1: the text is not valid utf-8; "
        "save the dictionary as UTF-8; --encoding applies only to the input"
    )


@pytest.mark.parametrize("line", ["云杉 n 100", "云杉,100,n", "云杉/n", "云杉 -1", "云杉 1 2"])
def test_the_formats_of_other_tools_are_refused(line):
    message = error_of(f"segment -u {write('a.txt', line)}")
    assert message.startswith(f'a.txt:1: "{line}" is not `word [frequency] [tag]`; ')

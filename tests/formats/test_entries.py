import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmtag import HmmtagError
from hmmtag.formats.entries import read_entries
from hmmtag.text.lines import Block, ReadOptions, read_blocks
from tests.public import WORD_LISTS
from tests.running import error_of, run, write

ZORP, SPRUCE = ("zorp", "VB", None), ("云杉木", "n", 50)


def entries(*texts):
    return list(read_entries(Block(text + "\n", "a.txt", 1) for text in texts))


def whole(*words):
    return [(word, None, None) for word in words]


READ = {
    **dict.fromkeys(["zorp\tVB", "zorp VB", "zorp,VB", "zorp;VB", '"zorp","VB"'], (ZORP,)),
    **dict.fromkeys(['"zorp"\t"VB"', "zorp, VB", "zorp,,VB,", "sep=;\nzorp;VB\n;"], (ZORP,)),
    **dict.fromkeys(["云杉木,50,n", "云杉木\tn\t50", "云杉木 n 50", "云杉木，50，n"], (SPRUCE,)),
    **dict.fromkeys(["云杉木\t50 n", '"云杉木 50 n"', "云杉木\u300050\u3000n"], (SPRUCE,)),
    **dict.fromkeys(["云杉木\t50\tn.", "云杉木 50 ｎ"], (SPRUCE,)),
    "蓝莓酱\t\n云杉木 50 n\t": [*whole("蓝莓酱"), SPRUCE],
    "蓝莓酱 nz 8": [("蓝莓酱", "nz", 8)],
    "星河 14 100 nz": [("星河 14", "nz", 100)],
    "iPhone 15 100\nNova OS 7\nVitamin D\t": [
        ("iPhone 15", None, 100),
        ("Nova OS", None, 7),
        ("Vitamin D", None, None),
    ],
    '"Nova OS"\n"Smith, John"': whole("Nova OS", "Smith, John"),
    "Nova OS,\nzorp,VB": [*whole("Nova OS"), ZORP],
    "word\tfreq\ttag\n云杉木\t50\tn\nzorp\tVB": [SPRUCE, ZORP],
    "word freq tag\n云杉木 50 n": [SPRUCE],
    "My terms,,,\n,,,\n序号,词性,词语,词频\n1,n,云杉木,50": [SPRUCE],
    "Word;POS;Remarks\nzorp;VB;checked twice\nWord;POS;Remarks": [ZORP],
    "# my terms\n# NLP\n#\nzorp VB\n#hashtag\n#\tSYM": [
        ZORP,
        ("#hashtag", None, None),
        ("#", "SYM", None),
    ],
    "蓝莓酱 1,200": [("蓝莓酱", None, 1200)],
    "蓝莓酱\t1.234,5\n酱\t12,5\n果\t1\xa0200": [
        ("蓝莓酱", None, 1234.5),
        ("酱", None, 12.5),
        ("果", None, 1200),
    ],
    "km/h\nmg/dL\nand/or\n次/d\nmax_n\n1,200\n3.5寸": whole(
        "km/h", "mg/dL", "and/or", "次/d", "max_n", "1,200", "3.5寸"
    ),
    "己所不欲，勿施于人": whole("己所不欲，勿施于人"),
    "云杉\n2,4-D\nzorp,VB": [*whole("云杉", "2,4-D"), ZORP],
    "run\tverb\nrun\tNomen\n1\tnumeral\n猫\t名词": [
        ("run", "verb", None),
        ("run", "Nomen", None),
        ("1", "numeral", None),
        ("猫", "名词", None),
    ],
    "run,Verbum\nrun,Nomen": [("run", "Verbum", None), ("run", "Nomen", None)],
    **dict.fromkeys(['"zorp VB"', '"zorp,VB"', '"zorp\tVB"'], (ZORP,)),
    "New York NNP\nBlue Fern nz": [("New York", "NNP", None), ("Blue Fern", "nz", None)],
    "f(n)\n'n'\n甲乙、丙丁\t\n'tis": whole("f(n)", "'n'", "甲乙、丙丁", "'tis"),
    '"word" "tag"\n"1" "zorp" "VB"': [ZORP],
    "word,freq,tag\nzorp,NA,VB\n云杉,5,NA": [ZORP, ("云杉", None, 5)],
    "zorp\tNaN\tVB\n云杉\tNULL": [ZORP, *whole("云杉")],
    'zorp BRAND\n"\t``': [("zorp", "BRAND", None), ('"', "``", None)],
}


@pytest.mark.parametrize("text", READ)
def test_lines_as_people_write_them(text):
    assert entries(text) == list(READ[text])


@pytest.mark.parametrize(
    ("remedy", "line"),
    [
        (remedy, line)
        for remedy, lines in {
            "put a tab before the tag": [
                *("zorp/VB", "云杉/n", "zorp_VB", "云杉木：nz", "云杉_nz", "云杉(n)", "云杉/n/5"),
                *("zorp=VB", "zorp(VB)"),
            ],
            "remove the signs around": ["'云杉',", '["云杉","蓝莓"]', "“zorp”,“VB”", "zorp: VB"],
            "put each word on a line": ["云杉、蓝莓、苹果"],
            "name the columns": [
                "nz\t云杉\nn\t蓝莓",
                "VB,zorp",
                "猫\tcat\n狗\tdog\n牛\tox\n马\thorse\n鱼\tfish\n鸟\tbird",
            ],
            "remove the list's numbers": ["3. 云杉木 5", "2、云杉木", "- 云杉木", "7\t云杉木"],
            "remove the numbers": ["1. 云杉木", "1\t云杉木", "1\tzorp", "1,zorp", "1 云杉木 5 n"],
            "put a tab after the word": [
                *("Nova OS", "Vitamin D", "维生素 D", "Audio CD", "vitamin c", "iPhone 15 Pro"),
                *("蓝莓酱 lánméijiàng", "蓝莓酱 lanmeijiang", "云杉 1 2", "云杉 n 100 v 3"),
                "咳嗽,有痰",
            ],
            "is no tag and no frequency": [
                "蓝莓酱\tlánméijiàng",
                "蓝莓酱\t12%",
                "酱\t1,20,0",
                "酱\t#N/A",
            ],
            "remove the other cells": ["苹果,香蕉,梨", "zorp\tVB\tchecked", "zorp\tto go"],
            "cannot be negative": ["云杉 -1"],
            "does not close its cell": ['"zorp,VB'],
        }.items()
        for line in lines
    ],
)
def test_an_ambiguous_line_is_named(remedy, line):
    with pytest.raises(HmmtagError, match=remedy) as caught:
        entries("# terms\n" + line)
    assert str(caught.value).startswith("a.txt:2: ")


def test_a_row_without_its_word_is_named():
    with pytest.raises(HmmtagError, match="add a word in column 1"):
        entries("word,tag\n,VB")


def test_each_file_has_its_own_layout():
    assert entries("tag,word\nVB,zorp", "云杉木;n;50", "zorp\tVB") == [ZORP, SPRUCE, ZORP]


def test_a_line_does_not_change_how_the_next_is_read():
    with pytest.raises(HmmtagError, match="Audio CD"):
        entries("twelve CD\nAudio CD")


@given(
    st.lists(st.text('ab云 ,;"/', min_size=1).map(lambda word: f"x{word}x"), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_spreadsheet_saves_is_read_back(words, delimiter, quoting):
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows([("word", "freq", "tag"), *((word, 5, "n") for word in words)])
    assert entries(saved.getvalue()) == [(" ".join(word.split()), "n", 5) for word in words]


@given(st.text('a1云 \t\n,;"#.', max_size=12))
def test_any_text_gives_entries_or_an_error(text):
    try:
        assert all(word for word, _, _ in entries(text))
    except HmmtagError as error:
        assert error.source == "a.txt"


@given(
    st.lists(
        st.sampled_from(["云杉", "zorp", "Nova", "AI", "a 5 n", "c#"]), min_size=2, max_size=2
    ),
    st.lists(st.sampled_from(["5", "70", "n", "CD", "Pro", "ACRONYM", ""]), max_size=3),
    st.sampled_from(" \t"),
)
def test_a_line_is_read_alike_after_any_other(words, marks, gap):
    def last(*lines):
        try:
            return entries("\n".join(lines))[-1]
        except HmmtagError:
            return None

    first, second = (gap.join([word, *marks]) for word in words)
    first = first.replace("70", "8")
    assert last(first, second) == (last(first) and last(second))


def test_a_spreadsheet_s_dictionary_is_used():
    saved = write("a.csv", '\ufeffword,tag\r\n"zorp","OWN"\r\n')
    assert run(f"tag -u {saved}", "zorp") == "zorp/OWN\n"


@pytest.mark.public
@pytest.mark.parametrize("name", ["jieba", "cutword"])
def test_public_word_lists_are_read_as_they_are(name):
    rows = map(str.split, WORD_LISTS[name].read_text("utf-8").splitlines())
    found = read_entries(read_blocks(WORD_LISTS[name], ReadOptions()))
    assert list(found) == [(word, tag, int(count)) for word, count, tag in rows]


def test_errors():
    assert error_of(f"segment -u {write('a.txt', '好 3' + chr(10) + 'Blue Fern')}") == (
        'a.txt:2: "Blue Fern" is not `word [frequency] [tag]`; '
        "if the word has a space in it, or the tag is not well known, put a tab after the word"
    )
    assert error_of(f"segment -u {write('b.txt', '蓝莓酱'.encode('gbk'))}") == (
        "b.txt:1: the text is not valid utf-8; "
        "save the dictionary as UTF-8; --encoding applies only to the input"
    )

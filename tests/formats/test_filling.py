"""Filling in columns loses nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmtag.formats import filling
from hmmtag.text.lines import Block
from tests.running import error_of, invoke, run, start

FILL = "tag --input-format columns"
FILLED = {
    "New York\nSan Remo\n": "New York\tNNP\nSan Remo\tNNP\n",
    "1\tThe\n2\tbear\n\n1\t.\n": "1\tThe\tDT\n2\tbear\tNN\n\n1\t.\t.\n",
    "1 The\n2 bear\n": "1 The DT\n2 bear NN\n",
    "s1,The\ns1,bear\n": "s1,The,DT\ns1,bear,NN\n",
    '<doc id="a b">\n<s>\nThe\n<g/>\nbear\n</s>\n': (
        '<doc id="a b">\n<s>\nThe\tDT\n<g/>\nbear\tNN\n</s>\n'
    ),
    "The\t_\t\t\nbear\t\tx\t\n": "The\tDT\t\t\nbear\tNN\tx\t\n",
    "  The\n\tbear\t_  \n": "  The\tDT\n\tbear\tNN  \n",
    "The\r\nbear\t_\r\n\r\nGo\n": "The\tDT\r\nbear\tNN\r\n\r\nGo\tVB\n",
    "The\tDET\nbear\tNN1\n": "The\tDT\nbear\tNN\n",
    'Yes,\n",",\nplease,\n,\nThe,\n': 'Yes,UH\n",",","\nplease,UH\n,\nThe,DT\n',
    '"The";"_"\n"bear";""\n': '"The";DT\n"bear";NN\n',
    "1,200\n,\n": "1,200\tCD\n,\t,\n",
    "Title\nword\tlemma\nThe\tthe\n": "Title\nword\tlemma\ttag\nThe\tthe\tDT\n",
    "tag,word\n,The\nold,bear\n": "tag,word\nDT,The\nNN,bear\n",
    '"Los Angeles"\nis\n': '"Los Angeles"\tNNP\nis\tVBZ\n',
    '"Los Angeles" _\nis _\n': '"Los Angeles" NNP\nis VBZ\n',
    "in IN\nold JJ\nNew York\n": "in IN\nold JJ\nNew York\tNNP\n",
    "1.1\tThe\n1.2\tbear\n": "1.1\tThe\tDT\n1.2\tbear\tNN\n",
    "word\tlemma\n1\tThe\tthe\n": "word\tlemma\ttag\n1\tThe\tthe\tDT\n",
    "小猫 v\n睡觉 n\n": "小猫 n\n睡觉 v\n",
}


@pytest.mark.parametrize("before", FILLED)
def test_only_the_tags_change(before):
    assert run(FILL, before) == FILLED[before]


@pytest.mark.parametrize("before", FILLED)
def test_the_layout_does_not_depend_on_how_the_lines_arrive(before, monkeypatch):
    lines = [Block(line, "-", at) for at, line in enumerate(before.splitlines(True), 1)]
    monkeypatch.setattr(filling, "read_blocks", lambda *_: iter(lines))
    assert run(FILL) == FILLED[before]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Dogs\tdog\nbark\tbark\n", '"dog" seems to be no tag, and would be lost; pass --column 3'),
        ("Dogs,dog\nbark,bark\n", '"dog" seems to be no tag, and would be lost'),
        ("ice cream\nhot dog\n", '"ice cream" could be one word, or a word and its tag'),
        ("Vitamin D\nNova OS\n", '"Vitamin D" could be one word, or a word and its tag'),
        ("New York\nAudio CD\n", '"New York" could be one word, or a word and its tag'),
        ("Audio CD\nplayers\n", '"Audio CD" could be one word, or a word and its tag'),
    ],
)
def test_text_in_the_way_is_named(text, message):
    assert error_of(FILL, text).startswith(f"<stdin>:1: {message}")


def test_a_named_column_is_replaced():
    assert run(f"{FILL} --column 2", "The\tat\nbear\tnn\n") == "The\tDT\nbear\tNN\n"


def test_glue_does_not_end_a_sentence():
    assert run(f"{FILL} -f slash", "<s>\nThe\n<g/>\nbear\n</s>\nGo\n") == "The/DT bear/NN\nGo/VB\n"


def test_an_open_pipe_is_answered_at_the_end_of_a_sentence():
    with start(FILL) as process:
        for _ in range(2):
            process.stdin.write(b"<s>\nThe\n</s>\n")
            process.stdin.flush()
            assert b"".join(process.stdout.readline() for _ in range(3)) == b"<s>\nThe\tDT\n</s>\n"
        assert process.communicate() == (b"", b"")


def test_conllu_plus_is_filled_in_by_name_and_keeps_its_line_ends():
    text = "# global.columns = ID XPOS FORM\r\n1\t{}\tThe\r\n\r\n"
    assert run("tag --input-format conllu", text.format("_")) == text.format("DT")
    assert "no column UPOS" in error_of("tag -m en-upos --input-format conllu", text.format("_"))


@given(
    st.lists(st.lists(st.sampled_from(["dog", "York", "1", "2", " ", "\t", ",", '"'])), max_size=4)
)
def test_no_word_is_ever_lost(lines):
    text = "".join("".join(line) + "\n" for line in lines)
    result = invoke(FILL, text)
    if result.exit_code:
        assert result.stderr.count("\n") == 1
    else:
        assert result.stdout.count("dog") == text.count("dog")
        assert result.stdout.count("York") == text.count("York")

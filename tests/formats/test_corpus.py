import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.formats import corpus
from hmmtag.options import CORPUS_SHAPES, TASKS
from tests import strategies
from tests.running import error_of, invoke, run, write


def conllu(*rows):
    return "".join(
        "\t".join([*row, *"_" * (10 - len(row))]) + "\n" if isinstance(row, tuple) else row + "\n"
        for row in rows
    )


# A file, the task if one must be named, and its sentences: `word tag`, between bars.
SHAPES = {
    "slash": ("1/2/CD and/or/CC //SYM\nGo/VB\n", None, ["1/2 CD|and/or CC|/ SYM", "Go VB"]),
    "brown": (
        "\n\n\tThe/at Mill/nn-tl isn't/bez* open/jj ./.\n\n\n\tGo/vb\n",
        None,
        ["The at|Mill nn-tl|isn't bez*|open jj|. .", "Go vb"],
    ),
    "penn": (
        "======\n\nAdd/VB\n[ 3\\/4/CD cup/NN ]\n\nmore/JJR|RBR ./. ''/''\n[ It/PRP ]\nrose/VBD\n"
        "======\n[ Done/VBN ]\n",
        None,
        ["Add VB|3/4 CD|cup NN|more JJR|. .|'' ''", "It PRP|rose VBD", "Done VBN"],
    ),
    "vertical": ("猫/n\n睡/v\n\n狗/n\n跑/v\n", None, ["猫 n|睡 v", "狗 n|跑 v"]),
    "columns with comments": ("# sent 1\nGo\tVB\n#\t#\n", None, ["Go VB|# #"]),
    "from a spreadsheet": (
        '"Go"\t"VB"\n","\t","\n""""\t``\n"\t``\n',
        None,
        ['Go VB|, ,|" ``|" ``'],
    ),
    "spaced columns with comments": (
        "# sentence 1\nIt PRP O O x\n# # O O x\n\n# a note\nGo VB O O x\n",
        None,
        ["It PRP|# #", "Go VB"],
    ),
    "short labels": ("小猫\tBE\n我\tS\n好\tS\n", None, ["小猫 ", "我 ", "好 "]),
    "underscore": ("my_var_NN works_VBZ\n", None, ["my_var NN|works VBZ"]),
    "daily": (
        "19980203-02-004-001/m  [东湖/ns  中学/n]nt  为{wei4}/p  [人民/n  银行/n]/nt  [/w\n",
        None,
        ["东湖 ns|中学 n|为 p|人民 n|银行 n|[ w"],
    ),
    "tnt": (
        "%% a comment\nCats\t\tNNS\nsleep\t\tVBP\n\nGo\t\tVB\n",
        None,
        ["Cats NNS|sleep VBP", "Go VB"],
    ),
    "treetagger": ("Go\tVV\tgo\n.\tSENT\t.\nNo\tUH\tno\n", None, ["Go VV|. SENT", "No UH"]),
    "conll-2003": (
        "-DOCSTART- -X- -X- O\n\nCats NNS B-NP O\n# # B-NP O\nand/or CC O O\n",
        None,
        ["Cats NNS|# #|and/or CC"],
    ),
    "conllu": (
        conllu(
            "# text = don't # _ 10 000",
            ("1-2", "don't"),
            ("1", "do", "do", "AUX", "VBP"),
            ("2", "n't", "not", "PART", "RB"),
            ("2.1", "go", "go", "VERB"),
            ("3", "#", "#", "SYM"),
            ("4", "_", "_", "PUNCT"),
            ("5", "10 000", "_", "NUM"),
            "",
        ),
        None,
        ["do AUX|n't PART|# SYM|_ PUNCT|10 000 NUM"],
    ),
    "conllu without upos": (conllu(("1", "Go", "_", "_", "VB")), None, ["Go VB"]),
    "bmes columns": ("小\tB\n猫\tE\n睡\tS\n\n好\tS\n", None, ["小猫 |睡 ", "好 "]),
    "bmes columns with features": ("小 CN B\n猫 CN E\n睡 CN S\n", None, ["小猫 |睡 "]),
    "bmes inline": ("小/b 猫/e 睡/s\n", None, ["小猫 |睡 "]),
    "bies": ("图/B 书/I 馆/E 好/S\n", None, ["图书馆 |好 "]),
    "b and i": ("小/B 猫/I 睡/B\n", None, ["小猫 |睡 "]),
    "joint": ("小\tB-NN\n猫\tE-NN\n睡\tS-VV\n", "tag", ["小猫 NN|睡 VV"]),
    "labels": ("小猫睡\tBES\n好\tS\n", None, ["小猫 |睡 ", "好 "]),
    "words": ("小猫  睡觉\u3000了\n好\n", "segment", ["小猫 |睡觉 |了 ", "好 "]),
    "tags that look like labels": ("三/m 大型/b 啊/e\n", None, ["三 m|大型 b|啊 e"]),
}
SAVED = {
    "clean": str,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "no last line end": str.rstrip,
}


def sentences(*paths, **options):
    return ["|".join(map(" ".join, each)) for each in hmmtag.read_corpus(*paths, **options)]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_however_it_was_saved(shape, saved):
    text, task, expected = SHAPES[shape]
    assert sentences(write("corpus.txt", SAVED[saved](text)), task=task) == expected


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"conllu without upos"}))
def test_sections_never_cut_a_sentence(shape, monkeypatch):
    text, task, expected = SHAPES[shape]
    monkeypatch.setattr(corpus, "SECTION_BYTES", 997)
    assert sentences(write("corpus.txt", (text + "\n") * 200), task=task) == expected * 200


def test_files_folders_gzip_stdin_and_encodings_give_the_same_model():
    text = "小猫/n 睡/v\n好/a\n"
    write("folder/deep/a.txt", text[:9])
    write("folder/deep/b.txt.gz", gzip.compress(text[9:].encode()))
    for name in ("README", "LICENSE.txt", "cats.txt", ".DS_Store"):
        write(f"folder/{name}", b"\xff not a corpus")
    result = invoke("train folder -o -")
    assert result.stdout == run("train -o -", text)
    assert all(name in result.stderr for name in ("README", "LICENSE.txt", "cats.txt", ".DS_Store"))
    for encoding in ("gbk", "utf-16"):
        assert run(f"train -o - --encoding {encoding}", text.encode(encoding)) == result.stdout
    write("folder/notes.txt", "just some notes\n")
    assert error_of("train folder").startswith("folder/notes.txt:1: the text has no tags")


def test_the_column_is_chosen():
    assert sentences(write("a.txt", "Cats NNS B-NP\nsleep VBP B-VP\n"), column=3) == [
        "Cats B-NP|sleep B-VP"
    ]
    assert '["VB"]' in run("train --column xpos -o -", conllu(("1", "Go", "_", "VERB", "VB")))


ENCODING = (
    "the text is not valid utf-8; name its encoding with --encoding, such as gbk, utf-16 or latin-1"
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("好/a\n猫/n 睡\n", 'c.txt:2: "睡" has no tag; write it as 睡/NN'),
        ("小/B 猫/E\n小/B 猫/S\n", 'c.txt:2: S cannot follow B, in "小/B" "猫/S"; only M or E can'),
        (
            "小/B 猫/E 睡/B\n",
            'c.txt:1: a sentence cannot end with "睡/B"; its label must be E or S',
        ),
        (
            "小猫睡\tBES\n小猫\tBES\n好啊\tSS\n",
            "c.txt:2: 2 characters have 3 labels; give one for each",
        ),
        (
            "a\tDT\nb\tNN\ndog\n",
            'c.txt:3: "dog" has no tag in column 2; add one, or choose another --column',
        ),
        (
            "a_N _NPROP b_V\n",
            'c.txt:1: "_NPROP" has a tag but no word; add the word, or remove the token',
        ),
        *(
            (
                text,
                "c.txt:1: the words have slashes or bars between them; put spaces there instead, "
                "or name the shape with --input-format",
            )
            for text in (
                "我/爱/北京\n",
                "我 / 爱 / 北京\n",
                "我/ 爱/ 北京\n",
                "我/爱/你/.\n",
                "我/爱/你/\n",
            )
        ),
        (
            "The|DT dog|NN\n",
            "c.txt:1: the tags follow a bar or a backslash; write each word as word/TAG, "
            "or name the shape with --input-format",
        ),
        ("\ufeff \n\n", "c.txt: the corpus is empty"),
        (
            "The bear is on the move.\n",
            "c.txt:1: the text has no tags; write each word as word/TAG, name its shape with "
            "--input-format, or pass --task segment if it is words between spaces",
        ),
        (
            "小\tB-NN\n猫\tE-NN\n",
            'c.txt:1: labels such as "B-NN" give both the words and their tags; '
            "pass --task segment or --task tag",
        ),
        (
            "a/b_c\n",
            'c.txt:1: "a/b_c" could be word/TAG or word_TAG; '
            "pass --input-format slash or --input-format underscore",
        ),
        (
            conllu(("1", "a", "_", "X"), ("2", "b", "_", "X")) + "3\tc\n",
            "c.txt:3: a CoNLL-U line needs 10 fields between tabs, and this has 2",
        ),
        ("a/DT\n睡觉/v\n".encode("gbk"), f"c.txt:2: {ENCODING}"),
        ("a/DT\n".encode("utf-16"), f"c.txt:1: {ENCODING}"),
        ("a/DT\n".encode("utf-16-le"), f"c.txt:1: {ENCODING}"),
        (
            " ".join(f"a/T{n}" for n in range(4097)),
            "there are more than 4,096 tags, which is the limit; check which column holds them",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors(text, message, tmp_path):
    assert error_of(f"train {write('c.txt', text)}") == message
    assert [path.name for path in tmp_path.iterdir()] == ["c.txt"]


@st.composite
def damaged(draw):
    data = draw(st.sampled_from([text for text, _, _ in SHAPES.values()])).encode()
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        patch = draw(st.binary(max_size=2) | st.sampled_from("\n\t /_[]#1").map(str.encode))
        data = data[:start] + patch + data[start + draw(st.integers(0, 9)) :]
    return data


@pytest.mark.parametrize("shape", [None, *CORPUS_SHAPES])
@given(damaged() | st.binary() | strategies.lines.map(str.encode), st.sampled_from([None, *TASKS]))
def test_any_bytes_give_a_model_or_one_line(shape, data, task):
    options = f"--input-format {shape} " * bool(shape) + f"--task {task}" * bool(task)
    result = invoke(f"train -o m.yaml {options}", data)
    assert result.exit_code in (0, 1)
    assert result.stderr.count("\n") == 1
    assert result.exit_code or hmmtag.load("m.yaml").counts().symbols


@pytest.mark.parametrize("shape", ["conllu", "columns"])
@given(damaged() | st.binary(), st.sampled_from(["", "--keep-tags", "--confidence", "-f jsonl"]))
def test_any_bytes_are_filled_in_or_give_one_line(shape, data, option):
    result = invoke(f"tag -m en-upos --input-format {shape} {option}", data)
    assert result.exit_code == result.stderr.count("\n")


def test_a_mistyped_tag_is_named_though_only_the_last_sentence_has_it_right():
    corpus = write("c.tsv", "Dogs\tNNS\nbark\tVBP.\n\nWe\tPRP\nsee\tVBP\n")
    assert 'c.tsv:2: the tag "VBP." is "VBP" elsewhere' in error_of(f"train {corpus}")

"""Corpora from spreadsheets and from untidy folders: read as the clean file is, or named."""

import csv
import gzip
import io

import pytest

from hmmtag.formats import corpus
from tests.formats.test_corpus import conllu, sentences
from tests.running import error_of, invoke, run, write

ROWS = [("Dogs", "NNS"), (",", ","), ('"', "``"), ("New York", "NNP"), (";", ":"), ("1,2", "CD")]
TOKENS = "|".join(map(" ".join, ROWS))
DOGS = ["Dogs NNS|bark VBP", "Go VB"]


@pytest.mark.parametrize("heading", [[], [("Word", "Tag")], [("My corpus", ""), ("token", "POS")]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_columns_as_a_spreadsheet_saves_them(delimiter, quoting, heading, monkeypatch):
    monkeypatch.setattr(corpus, "SECTION_BYTES", 997)
    saved = io.StringIO()
    rows = [*heading, *[*ROWS, ("", "")] * 50]
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert sentences(write("c.csv", saved.getvalue())) == [TOKENS] * 50


@pytest.mark.parametrize(
    "text",
    [
        "Dogs, NNS\nbark, VBP\n\nGo, VB\n",
        ",Dogs,NNS\n,bark,VBP\n,,\n,Go,VB\n",
        '"word" "tag"\n"1" "Dogs" "NNS"\n"2" "bark" "VBP"\n"1" "Go" "VB"\n',
        "word\ttag\n1\tDogs\tNNS\n2\tbark\tVBP\n1\tGo\tVB\n",
        "sep=;\nDogs;NNS\nbark;VBP\n;\nGo;VB\n",
        "word tag\nDogs NNS\nbark VBP\n\nGo VB\n",
        "A title\n\nword\ttag\nDogs\tNNS\nbark\tVBP\n\nword\ttag\nGo\tVB\n",
        "tag,word\nNNS,Dogs\nVBP,bark\n,\nVB,Go\n",
        "sentence\tword\ttag\ns1\tDogs\tNNS\ns1\tbark\tVBP\ns2\tGo\tVB\n",
        "id\tword\ttag\n1\tDogs\tNNS\n1\tbark\tVBP\n2\tGo\tVB\n",
        "id\tword\ttag\n1\tDogs\tNNS\n2\tbark\tVBP\n1\tGo\tVB\n",
        "Sentence #,Word,POS,Tag\nSentence: 1,Dogs,NNS,O\n,bark,VBP,O\nSentence: 2,Go,VB,O\n",
        "Dogs\tNNS\nbark\t\tVBP\n\nGo\t\tVB\n",
        "\tDogs\tNNS\n\tbark\tVBP\n\n\tGo\tVB\n",
        '<?xml version="1.0"?>\n<s>\nDogs\tNNS\n<g/>\nbark\tVBP\n</s>\nGo\tVB\n',
        '"Dogs/NNS bark/VBP"\n"Go/VB"\n',
        "Dogs/NNS,bark/VBP\nGo/VB,\n",
        "Dogs_NNS;bark_VBP\nGo_VB;\n",
        "Dogs/NNS bark/VBP,\nGo/VB,\n",
        "id,text\n1,Dogs/NNS bark/VBP\n2,Go/VB\n",
        "# global.columns = ID UPOS FORM\n1\tNNS\tDogs\n2\tVBP\tbark\n\n1\tVB\tGo\n",
        "# global.columns = FORM XPOS\n# text = a\nDogs\tNNS\nbark\tVBP\n\nGo\tVB\n",
    ],
)
def test_the_same_sentences_in_other_layouts(text):
    assert sentences(write("c.txt", text)) == DOGS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"小猫睡"\t"BES"\n', ["小猫 |睡 "]),
        ("小猫睡,BES\n", ["小猫 |睡 "]),
        ("小猫/n,睡觉/v\n", ["小猫 n|睡觉 v"]),
        ("小猫/n，睡觉/v\n", ["小猫 n|睡觉 v"]),
        ('"Yes/UH ,/, ""/``"\nGo/VB\n', ['Yes UH|, ,|" ``', "Go VB"]),
        ("1,200/CD dogs/NNS ,/,\n", ["1,200 CD|dogs NNS|, ,"]),
        ('"/" Go/VB "/"\n', ['" "|Go VB|" "']),
        ('Go_VB\n"_"\n._.\n', ['Go VB|" "|. .']),
        ("<Sentence id=1>\nGo_VB on_RP\n<Sentence id=2>\nGo_VB\n", ["Go VB|on RP", "Go VB"]),
        ("Go\tVB\n" + "\t" * 60 + "on\tRP\n" + "\t" * 60 + "up\tRP\n", ["Go VB|on RP|up RP"]),
        ("n\tH\nv\tC\nn\tH\n", ["n H|v C|n H"]),
        ("1\tH\n2\tH\n3\tC\n", ["1 H|2 H|3 C"]),
        (conllu('"# text = "","', ("1", '""""', "_", "X"), ("2", '","', "_", "X")), ['" X|, X']),
    ],
)
def test_quotes_and_commas_are_told_from_words(text, expected):
    assert sentences(write("c.txt", text)) == expected


def test_conllu_plus_columns_by_name_and_by_number():
    write("c.txt", "# global.columns = ID FORM XPOS NER UPOS\n1\tGo\tVB\tO\tVERB\n")
    found = [sentences("c.txt", column=column) for column in (None, "xpos", 4)]
    assert found == [["Go VERB"], ["Go VB"], ["Go O"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("The\tDT\tB-NP\nbear\t\tI-NP\n", '2: "bear" has no tag in column 2'),
        ("bear\t\tI-NP\n", '1: "bear" has no tag in column 2'),
        ("a\tDT\nb\tDT\nbear\t\tcheck\n", '3: "bear" has no tag in column 2'),
        ("The\tDT\tB-NP\n\tNN\tI-NP\n", '2: "\\tNN\\tI-NP" has no word in column 1'),
        ("s1\tDogs\tNNS\n", "1: the first column seems to number"),
        ("1,Dogs,NNS\n2,bark,VBP\n", "1: the first column seems to number"),
        ("intro\tDogs\tNNS\nintro\tbark\tVBP\n", "1: the first column seems to number"),
        ("1\tDogs\n2\tbark\n", "1: the first column seems to number"),
        ("Dogs\tdog\tNNS\nbark\tbark\tVBP\nat\tat\tIN\n", "1: column 2 seems to hold words"),
        ("Szó\tSzófaj\na\tDT\nb\tNN\nc\tVB\n", '1: "Szó\\tSzófaj" seems to be a title'),
        ("My NLP\na\tDT\nb\tNN\nc\tVB\n", '1: "My NLP" seems to be a title'),
        ("a,DT\nb,NN\n1,200,CD\n", '3: "1,200,CD" has 3 cells, and other rows have 2'),
        ("a,DT\nb,NN\n,,,\n", '3: ",,," has 4 cells, and other rows have 2'),
        ('a,DT\nb,NN\nc,NN\n"d\ne",NN\n', '4: ""d" has a quote that does not close'),
        ("a/DT b/NN\nc/DT d/NN\na/DT,b/NN\n", '3: "a/DT,b/NN" seems to be several tokens'),
        ("a/DT b/NN c/NN.\n", '1: the tag "NN." is "NN" elsewhere'),
        ("a/DT b/NN\nc/ＮＮ\n", '2: the tag "ＮＮ" is "NN" elsewhere'),
        ("a/DT b/NN c/VB d/nn\n", '1: the tag "nn" is "NN" elsewhere'),
        ("a/DT b/NN c/VB\tchecked\n", "1: the rows seem to hold whole sentences"),
        ("BES\t小猫睡\n", "1: the rows seem to hold whole sentences"),
        ("1-1\tDogs\tNNS\n1-2\tbark\tVBP\n", "1: the first column seems to number"),
        ("NNS\tDogs\nVBP\tbark\n", "1: column 2 seems to hold words"),
        ("0\t1\na\tDT\nb\tNN\nc\tVB\n", '1: "0\\t1" seems to be a title'),
        ("a DT B-NP\nb NN I-NP\nbear  I-NP\n", '3: "bear  I-NP" does not have 3 fields'),
        ("a DT\nb NN\nNew York NNP\n", '3: "New York NNP" does not have 2 fields'),
        ("a\tDT\nb\t#N/A\n", '2: "#N/A" is no tag'),
        ("Dogs/NNS, ,/,, bark/VBP\n", '1: "NNS," is no tag'),
        ("小猫/n、睡觉/v\n", '1: "小猫/n、睡觉/v" seems to be several tokens'),
        ("小猫/n睡觉/v\n", '1: "小猫/n睡觉/v" seems to be several tokens'),
        ("[('Dogs', 'NNS'), ('bark', 'VBP')]\n", "1: this is a Python list"),
        (conllu(("1.0", "Go", "_", "X")), '1: "1.0\\tGo'),
        ("format: 1\ntask: tag\n", "1: this is a model, not a corpus"),
        (b"PK\x03\x04\x14\x00", "1: this is a zip file or a workbook"),
    ],
)
def test_an_ambiguous_corpus_is_named(text, message):
    assert error_of(f"train {write('c.txt', text)}").startswith(f"c.txt:{message}")


def test_naming_the_shape_does_not_make_ids_words():
    message = error_of("train --input-format columns --column 3", "s1\tDogs\tNNS\ns1\tbark\tVBP\n")
    assert "the first column seems to number" in message


def test_files_with_different_tag_sets_are_named():
    write("folder/a.txt", "Dogs/NNS bark/VBP ./.\n" * 60)
    write("folder/b.txt", "Dogs/NOUN bark/VERB ./PUNCT\n" * 40)
    assert error_of("train folder").startswith(
        "folder/b.txt: its tag set (NOUN, PUNCT, VERB, ...) is not that of folder/a.txt"
    )


def test_notes_and_models_in_a_folder_are_not_counted():
    model = run(f"train --task segment -o - {write('folder/a.txt', '小猫 睡')}")
    others = {"NOTES.md": "my notes", "m.yaml": model, "saved.model": model, "a.txt~": "旧 的"}
    for name, text in others.items():
        write(f"folder/{name}", text)
    result = invoke("train --task segment -o - folder")
    assert result.stdout == model
    assert all(name in result.stderr for name in others)


def test_gzip_is_unpacked_by_its_name_and_else_named():
    packed = gzip.compress(b"Go/VB\n")
    assert sentences(write("corpus.GZ", packed)) == ["Go VB"]
    for command in ("train", "tag", "segment --encoding latin-1"):
        assert error_of(command, packed).startswith("<stdin>:1: this is gzip")

"""From text as it was saved to sentences, in each format."""

import json
import os
import textwrap
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.annotating import documents
from hmmtag.formats import passages
from tests import strategies
from tests.running import error_of, finish, invoke, run, run_json, start, write
from tests.treebanks import rows_of, sentences_of, treebank, ud_faults, with_heads

STORY = [
    ["The Long Way Home"],
    [
        "Mr. Lee didn't want to leave the house that he had built with his brother near Boston.",
        "It was a well-known fact in the U.S. that he paid $3.50 for the land.",
        '"Why should I go?" he asked.',
        "Nobody in the room could give him an answer, so he stayed there until Monday.",
    ],
    ["His neighbours sold their farms to the county in the following spring.", "He stayed."],
]
PARAGRAPHS = [" ".join(paragraph) for paragraph in STORY]
CHINESE = [
    "他说：“我们明天去北京天安门参观。”",
    "大家都非常高兴！",
    "你准备好了吗？",
    '他问"好吗？"',
]

pieces = strategies.lines | st.sampled_from(["\n", "\n\n", "\r\n", ". ", " The dog ", "。", "-\n"])
texts = st.lists(pieces, max_size=12).map("".join)
files = texts.map(lambda text: text.replace("\0", ""))


@pytest.fixture(scope="module")
def universal():
    return hmmtag.load_tagger("en-upos")


def visible(text):
    return "".join(text.replace("\u200b", "").split())


def wrapped(width, **options):
    return [textwrap.fill(paragraph, width, **options) for paragraph in PARAGRAPHS]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(PARAGRAPHS),
        "\n".join(PARAGRAPHS),
        "\n".join(sentence for paragraph in STORY for sentence in paragraph),
        *("\n\n".join(wrapped(width)) for width in (34, 47, 60, 72, 100)),
        "\n".join(wrapped(72)),
        "\n".join(wrapped(60, initial_indent="    ")),
        "\ufeff" + "\r\n \r\n".join(wrapped(72)).replace("\n", "\r\n").replace("\r\r", "\r"),
        "\n\n".join(wrapped(72)).replace("\n", "\r"),
    ],
)
def test_the_sentences_do_not_depend_on_how_the_text_was_saved(text):
    assert run("annotate -f text", text.encode()).splitlines() == sum(STORY, [])  # noqa: RUF017


@pytest.mark.parametrize(
    ("sentences", "joint"),
    [
        (["1. Open the door.", "2. Close the window.", "10. Leave"], "\n"),
        (["Mr. Smith arrived.[1]", "He left.[2][13]", "It rained[4] all day."], " "),
        (["a) first thing", "b) second thing"], "\n"),
        (["> Hello there.", "It was over."], " "),
        (["EXPORTERS FEAR DAMAGE FROM THE RIFT", "Trade friction has raised many fears."], "\n"),
        (["他来了。[1]", "我走了。"], ""),
    ],
)
def test_numbers_and_citations_belong_to_their_sentences(sentences, joint):
    assert run("annotate -f text", joint.join(sentences)).splitlines() == sentences


@pytest.mark.parametrize("joint", ["\n\n", "\n"])
def test_paragraphs(joint):
    assert run("annotate", joint.join(PARAGRAPHS)).count("# newpar") == 3


@pytest.mark.parametrize("width", [7, 10, 13, 99])
def test_chinese_that_is_wrapped_inside_a_word_is_joined(width):
    text = "".join(CHINESE)
    found = run("annotate", "\n".join(textwrap.wrap(text, width)))
    assert found == run("annotate", text)
    assert sentences_of(found) == CHINESE
    assert ["天安门", "_", "PROPN", "ns"] in [row[1:5] for row in rows_of(found)]


def test_each_paragraph_goes_to_the_model_for_its_language():
    found = run("annotate -f slash", "I ran.\n\n我爱北京。\n\nYou ran.")
    assert found == "I/PRON ran/VERB ./PUNCT\n我/r 爱/v 北京/ns 。/w\nYou/PRON ran/VERB ./PUNCT\n"


def test_lines_are_sentences_when_asked():
    text = "It rained. We\nleft\n\nThe end"
    assert run("annotate --input-format lines -f text", text) == "It rained. We\nleft\nThe end\n"


def test_conllu():
    write("a.txt", "Dogs don't bark.")
    assert run("annotate a.txt").replace("\t", " ").split("\n") == [
        "# newdoc id = a.txt",
        "# newpar",
        "# sent_id = 1",
        "# text = Dogs don't bark.",
        "1 Dogs dog NOUN NNS Number=Plur _ _ _ _",
        "2-3 don't _ _ _ _ _ _ _ _",
        "2 do do AUX VBP Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin _ _ _ _",
        "3 n't not PART RB Polarity=Neg _ _ _ _",
        "4 bark bark VERB VB VerbForm=Inf _ _ _ SpaceAfter=No",
        "5 . . PUNCT . _ _ _ _ _",
        *["", ""],
    ]


def test_conllu_passes_the_validator():
    write("texts/a b.txt", "\n".join(wrapped(50)) + " The cafe\u0301's 20\u00a0000 can't\tgo.")
    write("texts/c.txt", "".join(CHINESE) + "\n\n# _ | = https://example.org/A?b=C")
    found = run("annotate texts")
    assert ud_faults(write("out.conllu", found), 1) == []
    assert ud_faults(write("tree.conllu", with_heads(found)), 2) == []


def test_a_dash_stands_apart_from_other_signs(universal):
    found = universal.tag("'Oh!--no,' he cried:--over.--'I think--'")
    assert [token.text for token in found if "-" in token.text] == ["--"] * 4


def test_a_dictionary_gives_words_and_tags():
    write("terms.txt", "New York\tPROPN\nzorp\tVB\n")
    rows = rows_of(
        run("annotate -u terms.txt", "They zorp in New\nYork daily for the fun of it all.")
    )
    assert rows[1][1:5] == ["zorp", "zorp", "VERB", "VB"]
    assert rows[3][1:4] == ["New York", "New York", "PROPN"]


def test_a_folder_is_documents_in_order():
    for name in ("b.txt", "a/z.txt", "notes.md", ".hidden"):
        write(f"texts/{name}", "It ran.")
    write("texts/empty.txt", " \n")
    names = [os.path.join("texts", *name.split()) for name in ("a z.txt", "b.txt", "notes.md")]
    assert [each["document"] for each in run_json("annotate texts -f jsonl")] == names
    assert [line for line in run("annotate texts").split("\n") if "sent_id" in line] == [
        f"# sent_id = {number}" for number in (1, 2, 3)
    ]
    corpus = ElementTree.fromstring(run("annotate texts -f vertical"))
    assert [len(text) for text in corpus.findall("text")] == [1, 1, 0, 1]
    assert corpus.find("text/p/s").text == "\nIt\tPRON\tit\nran\tVERB\trun\n.\tPUNCT\t.\n"


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"One.\nTwo.\n\x00\x01\x02", "3: this is not text"),
        (b"One.\ncaf\xe9 au lait", "2: the text is not valid utf-8"),
        ("One.".encode("utf-16"), "1: the text is not valid utf-8"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(content, fault):
    write("texts/a.txt", "Fine.")
    write("texts/b.txt", content)
    assert error_of("annotate texts -o out").startswith(f"{Path('texts/b.txt')}:{fault}")
    assert os.listdir() == ["texts"]


def test_markup_is_not_taken_for_text_unless_asked():
    write("a.xml", "<p>Hi</p>")
    assert "--input-format xml" in error_of("annotate a.xml", status=2)
    assert run("annotate a.xml --input-format text -f text") == "<p>Hi</p>\n"


def test_another_language_is_noticed():
    assert "most words are unknown" in invoke("annotate", "Мама мыла раму вчера.").stderr


def test_conllu_is_filled_in_and_nothing_else_changes():
    given = "# a comment\r\n1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    given += "1\tIt\tx\t_\t_\t_\t2\tnsubj\t_\tA=b\r\n2\t's\t_\tX\t_\t_\t0\troot\t_\t_\r\n"
    given += "2.1\tgone\t_\t_\t_\t_\t_\t_\t2:x\t_\r\n3\tgood\t_\t_\t_\tA=B\t2\tx\t_\t_\r\n\r\n"
    found = run("annotate --input-format conllu", given.encode())
    changed = [
        (new.split("\t")[2:5], old.split("\t")[6:] == new.split("\t")[6:])
        for old, new in zip(given.split("\n"), found.split("\n"), strict=True)
        if old != new
    ]
    assert changed == [
        (["it", "PRON", "PRP"], True),
        (["be", "AUX", "VBZ"], True),
        (["good", "ADJ", "JJ"], True),
    ]


def test_filling_keeps_a_column_that_the_model_lacks():
    (row,) = rows_of(run("annotate --input-format conllu", treebank("北京/X/Peking")))
    assert row[1:5] == ["北京", "Peking", "PROPN", "ns"]


def test_conllu_may_be_written_in_another_format():
    given = treebank("Dogs/X bark/X+ ./X", "¶ Cats/X")
    assert run("annotate --input-format conllu -f text", given) == "Dogs bark.\nCats\n"
    corpus = ElementTree.fromstring(run("annotate --input-format conllu -f vertical", given))
    assert [len(paragraph) for paragraph in corpus.iter("p")] == [1, 1]
    assert [
        each["start"] for each in run_json("annotate --input-format conllu -f jsonl", given)
    ] == [0, 11]


def test_python_objects(universal):
    first, second = universal.annotate("The mice\nwere hiding. See https://example.org/A")
    assert first[:3] == ("The mice\nwere hiding.", 0, 21)
    assert first.words[1] == hmmtag.Word("mice", "mouse", "NOUN", "NNS", {"Number": "Plur"}, 4, 8)
    assert second.words[1].lemma == "https://example.org/A"
    assert universal.annotate(" \n") == universal.annotate("\ufeff\n\n") == []
    assert universal.annotate("\ufeffHi")[0][:3] == ("Hi", 1, 3)
    for wrong in (lambda: universal.annotate(b"a"), lambda: universal.annotate_many("a")):
        with pytest.raises(TypeError):
            wrong()


@given(st.lists(texts, max_size=4))
def test_no_character_is_lost_and_batching_changes_nothing(universal, many):
    found = list(universal.annotate_many(many))
    assert found == list(map(universal.annotate, many))
    for text, sentences in zip(many, found, strict=True):
        assert visible("".join(sentence.text for sentence in sentences)) == visible(text)
        for sentence in sentences:
            assert text[sentence.start : sentence.end] == sentence.text
            spans = dict.fromkeys((word.start, word.end) for word in sentence.words)
            assert visible("".join(text[a:b] for a, b in spans)) == visible(sentence.text)


@given(files)
def test_every_format_keeps_every_character(text):
    write("a.txt", text)
    assert visible(run("annotate a.txt -f text")) == visible(text)
    found = "".join(sentences_of(run("annotate a.txt")))
    assert unicodedata.normalize("NFD", visible(found)) == unicodedata.normalize(
        "NFD", visible(text)
    )
    objects = run_json("annotate a.txt -f jsonl")
    assert all(text[each["start"] : each["end"]] == each["text"] for each in objects)
    corpus = ElementTree.fromstring(run("annotate a.txt -f vertical"))
    lines = [line for s in corpus.iter("s") for line in s.text.strip("\n").split("\n")]
    assert [line.split("\t")[0] for line in lines] == [
        word["text"] for each in objects for word in each["words"]
    ]


@given(files, st.lists(st.integers(0, 200), max_size=8), st.sampled_from([1, 40, 10_000]))
def test_the_output_does_not_depend_on_how_the_input_arrives(universal, text, cuts, page):
    def annotated(chunks):
        parts = ((part, False) for part in passages.cut_text(chunks, "", False))
        found = []
        for each in documents.in_pages(parts):
            page = documents.annotate_page(each, universal.annotator().annotate)
            found += zip(documents.sentences_of(page), page.opens_paragraph(), strict=True)
        return found

    bounds = sorted(cuts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "LONGEST", 32)
        whole = annotated([text])
        patch.setattr(documents, "PAGE", page)
        assert (
            annotated(text[a:b] for a, b in zip([0, *bounds], [*bounds, None], strict=True))
            == whole
        )


@pytest.mark.parametrize("filler", ["word ", "a\n", "x", "好", " ", "\n"])
def test_text_with_no_blank_line_or_full_stop_is_held_a_passage_at_a_time(filler):
    chunks = [filler * (50_000 // len(filler))] * 20
    found = [each.text for part in passages.cut_text(chunks, "", False) for each in part]
    assert max(map(len, found)) <= passages.LONGEST
    assert visible("".join(found)) == visible("".join(chunks))


def test_a_long_paragraph_is_cut_between_sentences():
    found = run("annotate", " ".join(STORY[2] * 2000))
    assert sentences_of(found) == STORY[2] * 2000
    assert found.count("# newpar") == 1


def test_the_output_does_not_depend_on_jobs_or_pipes():
    text = "\n\n".join([*wrapped(72), "".join(CHINESE)] * 1500).encode()
    write("a.txt", text)
    alone = finish("annotate -j 1 a.txt")
    assert alone == finish("annotate -j 2 a.txt")
    assert finish("annotate -j 2", text)[1] == alone[1].replace(b"a.txt", b"<stdin>")


def test_a_paragraph_in_an_open_pipe_is_answered_at_once():
    with start("annotate -f jsonl") as process:
        process.stdin.write(b"It rained.\n\nIt")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["text"] == "It rained."
        process.stdin.close()
        assert json.loads(process.stdout.readline())["start"] == 12

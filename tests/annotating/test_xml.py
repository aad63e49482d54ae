from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmtag.formats import markup, passages
from tests.running import error_of, run, run_json, write

XML = "annotate --input-format xml"

nodes = st.recursive(
    st.sampled_from(["It ran. ", "The dog", " ", "\n\n", "x", "&amp;", "é&#233;", "<pb n='1'/>"]),
    lambda inner: st.builds(
        lambda name, parts: f"<{name} a='&lt;\"'>{''.join(parts)}</{name}>",
        st.sampled_from(["p", "hi", "s", "div", "other"]),
        st.lists(inner, max_size=4),
    ),
    max_leaves=15,
)
documents = st.lists(nodes, max_size=4).map(lambda parts: f"<root>{''.join(parts)}</root>")


def outline(source):
    lines = run(f"{XML} -f vertical", source).split("\n")[2:-3]
    return " ".join(line.partition("\t")[0] for line in lines)


@pytest.mark.parametrize(
    ("source", "sentences"),
    [
        ("<d><head>A title</head><p>It ran. So\n  Tom &amp; I left.</p></d>", None),
        (
            "<d><x>A title</x> <y>It <b>r</b>an. So <!-- no -->Tom <![CDATA[&]]> I left.</y></d>",
            None,
        ),
        ("<d>A title<br/><w>It</w><w>ran</w><c>.</c> So Tom &#38; I left.</d>", None),
        (
            "<p>In <title>Emma</title>, <choice><a1>teh</a1><a2>the</a2></choice> end</p>",
            ["In Emma, teh the end"],
        ),
        ('<p>An exam \n<lb break="no"/>\n ple<script>x = 1</script></p>', ["An example"]),
        ("<p><b>Big</b> <i>dogs</i> bark</p>", ["Big dogs bark"]),
        ('<!DOCTYPE d [<!ENTITY me "Tom">]><d>Ask &me;.</d>', ["Ask Tom."]),
        ('<!DOCTYPE html SYSTEM "xhtml.dtd"><html>A caf&eacute;</html>', ["A café"]),
    ],
)
def test_only_the_text_is_annotated(source, sentences):
    expected = sentences or ["A title", "It ran.", "So Tom & I left."]
    assert run(f"{XML} -f text", source).splitlines() == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            '<d n="1"><p>Hi <b>you</b></p><pb/></d>',
            '<d n="1"> <p> <s> Hi <b> you </b> </s> </p> <pb/> </d>',
        ),
        ('<p>exam<lb break="no"/>ple</p>', '<p> <lb break="no"/> <s> example </s> </p>'),
        ("<d><s>It ran</s><s>So</s></d>", "<d> <s> It ran </s> <s> So </s> </d>"),
        ("<d>un<b>like</b>ly</d>", "<d> <b> <p> <s> unlikely </s> </p> </b> </d>"),
        (
            "<p>It <b>ran. We</b> left.</p>",
            "<p> <s> It <b> ran . </b> </s> <s> <b> We </b> left . </s> </p>",
        ),
    ],
)
def test_the_inputs_own_elements_stay(source, expected):
    assert outline(source) == expected


def test_an_xml_file_is_a_document():
    assert run(XML, "<c><p>Hi.</p><p>Yo.</p></c>").count("# newdoc id = <stdin>") == 1


def test_offsets_are_into_the_file():
    source = "<d a='é'>\r\n<p>Café <b>R</b>&amp;D &lt;</p></d>"
    (found,) = run_json(f"{XML} -f jsonl", source.encode())
    typed = [source[word["start"] : word["end"]] for word in found["words"]]
    assert typed == ["Café", "R</b>&amp;D", "&lt;"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "gbk"])
def test_a_file_may_name_its_encoding(encoding):
    name = encoding.removesuffix("-sig")
    write("a.xml", f'<?xml version="1.0" encoding="{name}"?><d>A café</d>'.encode(encoding))
    assert run(f"{XML} -f text a.xml") == "A café\n"


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("<d>\n<p>One\n</d>", "3: this is not well-formed XML: mismatched tag"),
        ("<d>\nA & B</d>", "2: this is not well-formed XML"),
        ("<d>One", "1: this is not well-formed XML"),
        ('<!DOCTYPE d [<!ENTITY x SYSTEM "other.txt">]>\n<d>&x;</d>', "2: an entity refers to"),
        ('<!DOCTYPE d SYSTEM "d.dtd"><d>&mine;</d>', '1: the entity "mine" is not defined'),
        (f'<!DOCTYPE d [<!ENTITY e0 "ha ">{LAUGHS}]>\n<d>&e9;</d>', "1: the entity"),
        ("<a>" * 300, "1: the elements are nested"),
    ],
    ids=range(7),
)
def test_bad_xml_is_named(source, fault, tmp_path):
    write("other.txt", "Secret")
    write("a.xml", source)
    assert error_of(f"{XML} a.xml -o out").startswith(f"a.xml:{fault}")
    assert not (tmp_path / "out").exists()


@given(documents, st.sampled_from([16, passages.LONGEST]))
def test_vertical_output_is_well_formed_and_whole(source, longest):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "LONGEST", longest)
        patch.setattr(markup, "LONGEST", longest)
        corpus = ElementTree.fromstring(run(f"{XML} -f vertical", source))
    original = ElementTree.fromstring(source)
    words = [line.partition("\t")[0] for line in "".join(corpus.itertext()).split("\n")]
    assert "".join(words) == "".join("".join(original.itertext()).split())
    for name in ("pb", "hi", "div", "other"):
        assert len(list(corpus.iter(name))) >= len(list(original.iter(name)))
    assert len(list(corpus.iter("pb"))) == len(list(original.iter("pb")))


@given(documents, st.integers(1, 9))
def test_passages_do_not_depend_on_how_the_input_arrives(source, size):
    def read(chunks):
        found = [each for part in markup.cut_xml(chunks, "") for each in part]
        return [(each.text, each.markup.places) for each in found]

    assert read(source[at : at + size] for at in range(0, len(source), size)) == read([source])

from functools import partial
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from tests import public
from tests.running import run, run_json, write

CORPUS = ["蔚蓝 的 天", "牙刷 和 耳机", "张 三 在 北京 大学", "他 和 她 在 天 上"] * 20


def trained(*lists):
    return hmmtag.train(map(str.split, CORPUS), task="segment", lexicons=lists)


def added(segmenter, words):
    """What search adds to a line that is held to these words."""
    held = segmenter.with_dictionary(entries=words.split())
    line = words.replace(" ", "")
    assert held.segment(line) == words.split()
    return [word for word in held.segment(line, search=True) if word not in words.split()]


def test_parts_come_by_start_and_then_longest_first():
    segmenter = trained(["中华", "华人", "人民", "共和", "共和国"])
    held = segmenter.with_dictionary(entries=["中华人民共和国", "人民共"])
    assert " ".join(held.segment("中华人民共和国", search=True)) == (
        "中华人民共和国 中华 华人 人民共 人民 共和国 共和"
    )


def test_jsonl_marks_what_was_added():
    trained(["北京大学"]).save("m.yaml")
    dictionary = write("words.txt", "北京\n大学\n")
    (found,) = run_json(f"segment -m m.yaml -u {dictionary} --search -f jsonl", "在北京大学")
    assert [(t["text"], t["start"], t["end"], t["part"]) for t in found["tokens"]] == [
        ("在", 0, 1, False),
        ("北京大学", 1, 5, True),
        ("北京", 1, 3, False),
        ("大学", 3, 5, False),
    ]


def test_no_word_is_added_that_cuts_a_known_one_or_a_number_or_spans_a_space():
    segmenter = trained(["蓝牙", "北京大学", "20"])
    assert added(segmenter, "蓝牙耳机") == ["蓝牙", "耳机"]
    assert added(segmenter, "蔚蓝 牙刷") == []
    assert segmenter.segment("北京 大学 1200", search=True) == ["北京", "大学", "1200"]


def test_frequency_0_keeps_a_word_out():
    assert added(trained([("蓝牙", None, 0)]), "蓝牙耳机") == ["耳机"]
    held = trained(["蓝牙"]).with_dictionary(entries=["蓝牙耳机", ("蓝牙", None, 0)])
    assert held.segment("蓝牙耳机", search=True) == ["蓝牙耳机", "耳机"]


def test_names_are_learned_from_a_list():
    given = ("爱民", "小玲", "小波", "爱国", "玉玲")
    names = [(surname + name, "nr") for surname in ("林", "欧阳") for name in given]
    segmenter = trained(names, [("的", None, 100_000), ("耳机", None, 1000), ("林", None, 100)])
    assert added(segmenter, "林 爱玲") == ["林爱玲"]
    assert added(segmenter, "欧阳 爱玲") == ["欧阳爱玲"]
    assert added(segmenter, "林 耳机") == added(segmenter, "和 爱玲") == []
    assert "林爱玲" not in segmenter.segment("林 爱玲", search=True)


def test_a_word_that_begins_and_ends_with_a_surname_is_no_surname():
    surnames = [chr(code) for code in range(0x5000, 0x5003)]
    names = [(surname + name + "玲", "nr") for surname in surnames for name in "爱小美金春"]
    segmenter = trained(names, [("的", None, 100_000)])
    for surname in surnames:
        assert added(segmenter, f"{surname} 爱玲") == [f"{surname}爱玲"]
        for length in range(2, 60):
            assert added(segmenter, f"{surname * length} 爱玲") == []


@pytest.fixture(scope="module")
def small():
    listed = ["蓝牙", "牙刷和", "天上", "的天和", "和她", "蓝牙耳机", "机和他", "刷和", "蓝的天上"]
    return trained(listed), {*listed, *" ".join(CORPUS).split()}


@given(st.lists(st.sampled_from([*"蔚蓝牙刷和耳机的天上她他 ", "蔚蓝", "牙刷", "耳机", "蓝牙"])))
def test_against_the_rule_written_plainly(small, pieces):
    (segmenter, known), line = small, "".join(pieces)
    words = {(token.start, token.end): token.text for token in segmenter.tokenize(line)}
    firm = {at for (a, b), word in words.items() if word in known for at in range(a + 1, b)}
    parts = {
        (start, end)
        for start, end in combinations(range(len(line) + 1), 2)
        if end - start > 1 and line[start:end] in known
        if firm.isdisjoint((start, end)) or any(a <= start and end <= b for a, b in words)
    }
    expected = sorted({*words, *parts}, key=lambda span: (span[0], -span[1]))
    assert [(t.start, t.end) for t in segmenter.tokenize(line, search=True)] == expected


def test_a_model_that_has_no_words():
    model = write(
        "m.yaml",
        "format: 1\ntask: segment\nstart: {counts: {S: 1}}\ntransition: {counts: {S: {S: 9}}}\n"
        "emission: {counts: {S: {他: 9}}}\n",
    )
    assert run(f"segment -m {model} --search", "他他\n\n") == "他 他\n\n"


@pytest.mark.parametrize(
    ("line", "meant", "not_meant"),
    [
        ("孩子咳嗽了两天，咳嗽有痰", "咳嗽", "嗽了"),
        ("不支持蓝牙耳机", "蓝牙", "持蓝"),
        ("他住在北京东城区", "东城", "京东"),
        ("她读了张爱玲和欧阳修的书", "张爱玲 欧阳修", "和欧阳"),
        ("客服林晓棠很热情", "林晓棠", "服林"),
        ("張愛玲的藍牙耳機", "張愛玲 藍牙 耳機", "的藍"),
    ],
)
def test_the_bundled_model(chinese, line, meant, not_meant):
    found = chinese.segment(line, search=True)
    assert [found.count(word) for word in meant.split()] == list(map(line.count, meant.split()))
    assert not_meant not in found


@pytest.mark.public
def test_bm25_is_above_both_of_jiebas_modes(chinese):
    ranks = public.bm25_ranks(partial(chinese.segment_many, search=True), *public.cmrc())
    assert (ranks == 1).mean() > 0.965  # they reach 0.9621 and 0.9641

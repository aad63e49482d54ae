import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.model.counts import NONE
from hmmtag.model.writing import dump
from tests.running import TAGGED, error_of, run, write

CORPUS = [[("dogs", "N"), ("bark", "V")]]


def entries_of(lexicon):
    words, tags = lexicon.words.split("\n")[:-1], [*lexicon.tags, None]
    columns = zip(words, lexicon.word_tags, lexicon.frequencies.tolist(), strict=True)
    return [(word, tags[tag], None if count == NONE else count) for word, tag, count in columns]


entries = st.builds(
    hmmtag.Entry,
    st.sampled_from(["a", "-", "New York", "云杉", "\\u0041", "#", "3", '"', "\x7f"]),
    st.sampled_from([None, "n", "-", "\\", "3"]),
    st.sampled_from([None, 0, 7, 10**15]),
)


@given(st.lists(entries, min_size=1, max_size=8), st.randoms())
def test_a_list_comes_back_whole_whatever_its_order(listed, random):
    model = hmmtag.train(CORPUS, lexicons=[listed := [*listed, hmmtag.Entry("cats")]])
    (lexicon,) = model.counts().lexicons
    assert sorted(entries_of(lexicon), key=str) == sorted(map(tuple, listed), key=str)
    assert yaml.safe_load(model.file.data)["lexicons"][0]["name"] == "list 1"
    random.shuffle(listed)
    assert hmmtag.train(CORPUS, lexicons=[listed]).file.data == dump(model.counts())


def test_merging_keeps_each_list_once():
    one = hmmtag.train(CORPUS, lexicons=[["cats"], ["purr"]])
    other = hmmtag.train(CORPUS, lexicons=[["purr"], ["moo"]])
    merged = hmmtag.merge([one, hmmtag.train(CORPUS), other]).counts()
    assert [lexicon.words for lexicon in merged.lexicons] == ["cats\n", "purr\n", "moo\n"]


def test_no_address_of_a_list_is_stored():
    listed = write("list.txt", "cats\nhttps://example.org/private\n")
    assert "example" not in run(f"train {TAGGED} --lexicon {listed} -o -")


def test_lists_that_cannot_serve_are_named():
    assert "empty.txt: the word list is empty" in error_of(
        f"train {TAGGED} --lexicon {write('empty.txt', '')}"
    )
    assert "plain" in error_of(f"train {TAGGED} --plain --lexicon empty.txt", status=2)


@pytest.mark.parametrize(
    ("row", "message"),
    [("- cats", "is not `tag frequency word"), ("n x cats", "is not"), ("- - a  b", "one space")],
)
def test_a_damaged_list_is_refused(row, message):
    data = hmmtag.train(CORPUS, lexicons=[["cats"]]).file.data.decode()
    assert message in error_of(f"tag -m {write('m.yaml', data.replace('- - cats', row))}", "a")

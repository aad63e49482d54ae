"""Addresses are one token in any text, and stay out of models."""

from pathlib import Path

import pytest

from tests.running import run, run_json, write

ADDRESSES = [
    "bit.ly/3xYz",
    "youtu.be/abc",
    "example.de/page",
    "EXAMPLE.DE/PAGE",
    "example.com?x=1",
    "example.fr:8080/a",
    "my-shop.example.de",
    "secret.example.de/reset?token=abc",
    "files.example.museum/a1",
    "example.pizza?code=7",
    "192.0.2.1",
    "192.0.2.1/x",
    "192.0.2.1:8080/x",
    "https://example.org/s?q=北京",
    "https://example.org/s?q=北京&page=2",
    "https://example.org/wiki/北京",
    "https://example.org/2024年报告.pdf",
    "https://例子.example/a",
    "https://例子.中国/a",
    "https://example.org/a,b;c",
    "https://example.org/users/{id}",
    "https://example.org/go?to=https://example.net/b",
    "li.ming@example.de",
    "example.gle/abc",
    "example.de#key",
    "localhost:8080/admin",
    "intranet/reset?token=abc",
    "2001:db8::1",
]
# Running text leaves it open where these end, but a corpus does not.
ONLY_AS_WORDS = [
    *("例子.example/a", "例子.中国/a", "example.рф/a", "me@例子.example", "example.internal"),
    *("example.pizza/menu", "[2001:db8::1]/x"),
]


def tokens(line, model="en-penn"):
    (row,) = run_json(f"tag -m {model} -f jsonl", line)
    return [token["text"] for token in row["tokens"]]


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_is_one_token(chinese, address):
    assert tokens(f"See {address}, then ({address}).") == (
        ["See", address, ",", "then", "(", address, ")", "."]
    )
    assert chinese.segment(f"请看{address}，谢谢") == ["请", "看", address, "，", "谢谢"]


@pytest.mark.parametrize(
    "words",
    [
        "Node.js / React",
        "Node.js / React / Vue",
        "M.Sc / PhD",
        "B.Tech / M.Tech",
        "yes / no",
        "sq.ft / month",
    ],
)
def test_these_come_apart(words):
    assert tokens(words.replace(" ", "")) == words.split()


@pytest.mark.parametrize(
    "word", ["and/or", "Node.js/React", "3.5/5", "1.2.3", "done.it", "a.b.py", "12:30:45", "km/h"]
)
def test_these_are_no_addresses(word):
    run("train -o m.yaml", f"see/VB {word}/NN\n")
    assert word in Path("m.yaml").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [
        "https://example.org/a , https://example.org/b",
        "https://example.org/a ; www.example.org/b",
        "bit.ly/a , bit.ly/b",
        "{ https://example.org/a }",
        "https://example.org/a ～",
        "https://example.org/a ~",
    ],
)
def test_an_address_ends_before_these_signs(chinese, words):
    line = words.replace(" ", "")
    assert tokens(line) == chinese.segment(line) == words.split()


@pytest.mark.parametrize(
    "address", ["https://example.org", "https://example.org/", "example.de/a?b=1", "me@example.org"]
)
def test_chinese_prose_after_an_address_is_no_part_of_it(chinese, address):
    assert chinese.segment(f"访问{address}了解情况") == ["访问", address, "了解", "情况"]


def test_in_spaced_text_an_address_may_end_in_any_script():
    assert tokens("See https://example.org/北京 now") == ["See", "https://example.org/北京", "now"]


@pytest.mark.parametrize("address", [*ADDRESSES, *ONLY_AS_WORDS])
@pytest.mark.parametrize(
    ("command", "corpus"),
    [
        ("train", "see\tVB\n{}\tNN\n"),
        ("train --task segment", "请 看 {} 吧\n"),
        ("baum-welch --states 2", "see ({}) now\n"),
        ("baum-welch -m tagger.yaml", "see {} now\n"),
    ],
)
def test_no_model_holds_an_address(command, corpus, address):
    run("train -o tagger.yaml", "see/VB it/PRP now/RB\n")
    run(f"{command} {write('corpus.txt', corpus.format(address))} -o m.yaml")
    model = Path("m.yaml").read_text("utf-8")
    assert "<url>" in model or "<email>" in model
    assert not any(part in model.lower() for part in (address.lower(), "example", "192.0", "例子"))

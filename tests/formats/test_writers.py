import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from tests import strategies
from tests.running import run, run_json, write


@pytest.mark.parametrize(
    ("command", "text", "output"),
    [
        ("tag", "Go.\n\nNo", "Go/VB ./.\n\nNo/UH\n"),
        ("tag -f tsv", "Go.\n\nNo", "Go\tVB\n.\t.\n\nNo\tUH\n\n"),
        (
            "tag -f conllu",
            "\n Go.",
            "# sent_id = 2\n# text = Go.\n1\tGo\t_\t_\tVB\t_\t_\t_\t_\tSpaceAfter=No\n"
            "2\t.\t_\t_\t.\t_\t_\t_\t_\t_\n\n",
        ),
        (
            "tag -m en-upos -f conllu",
            "Go",
            "# sent_id = 1\n# text = Go\n1\tGo\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n",
        ),
        (
            "tag -f jsonl",
            "\ufeff Go\r\n\r\n",
            '{"tokens": [{"text": "Go", "start": 1, "end": 3, "tag": "VB"}], "model": "en-penn"}\n'
            '{"tokens": [], "model": "en-penn"}\n',
        ),
        ("segment -d ' | '", "我爱北京\n", "我 | 爱 | 北京\n"),
        ("segment -f bmes", "我爱天安门", "我/S 爱/S 天/B 安/M 门/E\n"),
        ("segment -f tsv", "我爱北京", "我\n爱\n北京\n\n"),
        ("segment", "", ""),
        ("segment", "好\u2028走\x85来\x0c去\n", "好 走 来 去\n"),
    ],
)
def test_formats(command, text, output):
    assert run(command, text) == output


@pytest.mark.parametrize("command", ["tag", "segment"])
@given(st.lists(strategies.lines, min_size=1, max_size=5))
def test_jsonl_has_exact_offsets_and_the_best_of_nbest(command, lines):
    text = "".join(f" {line}\n" for line in lines) + " " * 40 + "\n"
    text = text.replace("\0", "")
    rows = run_json(f"{command} -f jsonl --nbest 3", text)
    assert len(rows) == len(lines) + 1
    for line, row, best in zip(
        text.split("\n"), rows, run_json(f"{command} -f jsonl", text), strict=False
    ):
        assert row["tokens"] == row["nbest"][0]["tokens"] == best["tokens"]
        tokens = [token for reading in row["nbest"] for token in reading["tokens"]]
        assert all(line[token["start"] : token["end"]] == token["text"] for token in tokens)


ENGLISH = "Mr. Lee doesn't owe $3.50 and/or 1/2 (#1).\n\n# a_b _ [ x ] <b>\n\tcafé  👍🏽 %% =\n"
CHINESE = "我爱北京/天安门，#1_a。\n\n见https://example.org/a?b=1。 👍🏽\n"


@pytest.mark.parametrize(
    ("command", "text", "format_"),
    [
        *(("tag", ENGLISH, format_) for format_ in ("slash", "tsv", "conllu")),
        *(("segment", CHINESE, format_) for format_ in ("bmes", "conllu")),
    ],
)
def test_train_reads_back_what_is_written(command, text, format_):
    rows = [row["tokens"] for row in run_json(f"{command} -f jsonl", text) if row["tokens"]]
    written = write("written.txt", run(f"{command} -f {format_}", text))
    assert list(hmmtag.read_corpus(written)) == [
        [(token["text"], token["tag"] or "") for token in row] for row in rows
    ]


@pytest.mark.parametrize(
    ("command", "text"),
    [("tag", ENGLISH), ("tag -m en-upos --confidence --nbest 2", ENGLISH), ("segment", CHINESE)],
)
def test_the_ud_validator_accepts_our_conllu(command, text):
    path = write("out.conllu", run(f"{command} -f conllu", text))
    validate = "from udtools.cli import main; raise SystemExit(main())"
    done = subprocess.run(
        [sys.executable, "-c", validate, "--lang", "ud", "--level", "1", path], capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


SENTENCE = (
    "# text = They can't go\n"
    "1\tThey\tthey\t{}\t{}\tCase=Nom\t4\tnsubj\t_\t_\n"
    "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tca\tcan\t{}\t{}\t_\t4\taux\t_\t_\n"
    "3\tn't\tnot\t{}\t{}\t_\t4\tadvmod\t_\t_\n"
    "3.1\tgo\tgo\t_\t_\t_\t_\t_\t4:conj\t_\n"
    "4\tgo\tgo\t{}\t{}\t_\t0\troot\t_\tNote=x\n\n"
)


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ("", "X _ _ _ _ _ _ NN", "X PRP _ MD _ RB _ VB"),
        ("-m en-upos", "_ _ _ _ _ _ _ NN", "PRON _ AUX _ PART _ VERB NN"),
        ("--column upos", "_ _ _ _ _ _ _ _", "PRP _ MD _ RB _ VB _"),
        ("--keep-tags", "_ _ _ _ _ OWN _ NN", "_ PRP _ MD _ OWN _ NN"),
    ],
)
def test_conllu_is_filled_in(options, before, after):
    given_, expected = (SENTENCE.format(*tags.split()) for tags in (before, after))
    assert run(f"tag --input-format conllu {options}", given_) == expected


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ("", "%% note\nThe\nbear\n\nGo\n", "%% note\nThe\tDT\nbear\tNN\n\nGo\tVB\n"),
        ("", "The _ B-NP\nbear  X I-NP\n", "The DT B-NP\nbear  NN I-NP\n"),
        ("--column 3", "The\tthe\nbear\tbear\n", "The\tthe\tDT\nbear\tbear\tNN\n"),
        ("--keep-tags", "her\tPRP$\nduck\t_\n\nher\tPRP\n", "her\tPRP$\nduck\tNN\n\nher\tPRP\n"),
        ("", "# sent 1\nGo\n", "# sent 1\nGo\tVB\n"),
        ("-f slash", "The\nbear\n\nGo\n", "The/DT bear/NN\nGo/VB\n"),
    ],
)
def test_columns_are_filled_in(options, before, after):
    assert run(f"tag --input-format columns {options}", before) == after


def test_a_kept_tag_steers_its_neighbours():
    kept = "tag -m weather --input-format columns --keep-tags -f slash"
    assert run(kept, "shop\tSunny\nshop\n") == "shop/Sunny shop/Sunny\n"
    assert run(kept, "shop\tRainy\nshop\n") == "shop/Rainy shop/Rainy\n"


def test_sentence_ids_run_on_through_several_files():
    files = write("a.txt", "Go\n\nGo"), write("b.txt", ""), write("c.txt", "Go\n")
    lines = run(f"tag -f conllu {' '.join(files)}").splitlines()
    assert [line.split()[-1] for line in lines if "sent_id" in line] == ["1", "3", "4"]


def test_conllu_is_composed_but_filling_changes_nothing():
    rows = run("tag -f conllu", "a cafe\u0301").splitlines()
    assert (rows[1], rows[3].split("\t")[1]) == ("# text = a caf\xe9", "caf\xe9")
    given = "# text = cafe\u0301\n1\tcafe\u0301" + "\t_" * 8 + "\n\n"
    assert run("tag --input-format conllu", given).count("cafe\u0301") == 2


@pytest.mark.parametrize("space", ["\t", "\x0b", "\u2028"])
def test_whitespace_inside_a_dictionary_word_breaks_no_row(space):
    words = write("words.txt", "New York\tNNP\n")
    assert run(f"tag -u {words} -f tsv", f"New{space}York") == "New York\tNNP\n\n"
    assert run(f"segment -u {words} -f tsv", f"New{space}York") == "New York\n\n"

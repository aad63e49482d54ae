"""The recipes of docs/scaling.md, as they are printed, give what one process does."""

import random
import sys
from pathlib import Path

import pytest

from tests.examples import blocks, shell
from tests.public import ROOT
from tests.running import TAGGED, run, write

pytestmark = pytest.mark.scale

PAGE = ROOT / "docs/scaling.md"


@pytest.fixture
def expected():
    """The tagged text and the model. No two lines are alike, so that any disorder shows."""
    sentences = random.Random(0).choices(TAGGED.read_text("utf-8").splitlines(), k=20_000)
    sentences = [f"{number}/CD {sentence}" for number, sentence in enumerate(sentences)]
    write("corpus.txt", "".join(sentence + "\n" for sentence in sentences))
    lines = (" ".join(token.rpartition("/")[0] for token in each.split()) for each in sentences)
    write("sentences.txt", "".join(line + "\n" for line in lines))
    return run("tag -j 1 sentences.txt"), run("train -j 1 corpus.txt -o -")


def test_gnu_parallel(expected):
    done = shell("".join(blocks(PAGE, "sh")))
    assert done.returncode == 0, done.stdout
    assert len(list(Path().glob("part-*.yaml"))) > 1
    assert (
        Path("tagged.txt").read_text("utf-8"),
        Path("whole.yaml").read_text("utf-8"),
    ) == expected


def test_spark(expected):
    write("job.py", "".join(blocks(PAGE, "python")))
    done = shell("python job.py", PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    assert done.returncode == 0, done.stdout
    parts = sorted(Path("tagged").glob("part-*"))
    assert len(parts) > 1
    tagged = "".join(part.read_text("utf-8") for part in parts)
    assert (tagged, Path("whole.yaml").read_text("utf-8")) == expected

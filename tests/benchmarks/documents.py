"""`annotate`: its accuracy from raw text, its training and its memory."""

import json
import textwrap
import time
from pathlib import Path

import hmmtag
from tests import public
from tests.benchmarks.inputs import english_paragraphs, save
from tests.benchmarks.measuring import (
    HMMTAG,
    peak_megabytes,
    row,
    seconds,
    shell,
    shown,
    table,
)
from tests.public import EWT, FRENCH, GUM, HUNGARIAN, VIETNAMESE, paragraphs_of, raw_lines

MEASURES = ("tokens", "sentences", "words", "upos", "xpos", "features", "lemmas")


def languages():
    table("F1 from raw text", "trained on", "measured on", *MEASURES)
    runs = [
        ("`en-upos`", "en-upos", "EWT test", EWT["test"]),
        ("`en-upos`", "en-upos", "GUM dev", GUM),
    ]
    treebanks = {"EWT": EWT, "Sequoia": FRENCH, "Szeged": HUNGARIAN, "VTB": VIETNAMESE}
    for name, parts in treebanks.items():
        shell(f"{HMMTAG} train '{parts['train']}' -o {name}.yaml")
        part = "test" if "test" in parts else "dev"
        runs.append((f"{name} train", f"{name}.yaml", f"{name} {part}", parts[part]))
    for trained, model, name, gold in runs:
        shell(f"{HMMTAG} evaluate --raw -m {model} '{gold}' -f json -o report.json")
        report = json.loads(Path("report.json").read_bytes())
        row(trained, name, *(f"{100 * report[each]['f1']:.2f}" for each in MEASURES))


def layouts():
    table("Sentence F1, by how the text was saved", "text", "saved with", "F1")
    english, chinese = hmmtag.load("en-upos"), hmmtag.load("zh-pos")
    paragraphs = paragraphs_of(GUM)
    ways = public.saved_three_ways(paragraphs)
    ways["wrapped, with no blank lines"] = ways["wrapped at 72 columns"].replace("\n\n", "\n")
    for way, text in ways.items():
        row("GUM dev", way, f"{100 * public.sentence_f1(english, text, raw_lines(GUM)):.2f}")
    truth = raw_lines(public.GSD)
    ways = {
        "one line": "".join(truth),
        "wrapped at 36 characters": textwrap.fill("".join(truth), 36),
    }
    for way, text in ways.items():
        row("GSDSimp dev", way, f"{100 * public.sentence_f1(chinese, text, truth):.2f}")


def training():
    table("Training for `annotate`", "treebank", "time")
    for name, parts in (("EWT", EWT), ("Sequoia", FRENCH)):
        row(name, shown(*seconds(f"{HMMTAG} train '{parts['train']}' -o trained.yaml")))


def memory():
    table("`annotate -j 1` on large inputs", "input", "time", "peak memory, MB")
    paragraphs = english_paragraphs()
    save("10 MB.txt", paragraphs, 10, end="\n\n")
    save("100 MB.txt", paragraphs, 100, end="\n\n")
    save(
        "100 MB with no line end or full stop.txt",
        [p.replace(".", "") for p in paragraphs],
        100,
        end=" ",
    )
    Path("100,000 files").mkdir()
    for number in range(100_000):
        save(f"100,000 files/{number}.txt", [paragraphs[number % len(paragraphs)]])
    for path in sorted(Path().glob("10[0 ]*")):
        start = time.perf_counter()
        peak = peak_megabytes(f"exec {HMMTAG} annotate -j 1 '{path}'")
        row(path.stem, shown(time.perf_counter() - start), f"{peak:.0f}")

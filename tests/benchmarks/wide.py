"""Every command, format and reader, on ordinary inputs and on awkward ones."""

import os
from pathlib import Path

import hmmtag
from tests.benchmarks.measuring import HMMTAG, peak_megabytes, row, seconds, shown, table
from tests.public import DAILY, EWT, PKU, raw_lines


def variations(command, language, options, texts):
    table(
        f"`{command}`: options and inputs",
        "run",
        "time",
        "time for each byte, against the first row",
        "one sentence",
    )
    usual = f"{language}-new.txt"
    works = [("ordinary text", "", usual)]
    works += [(f"`{option}`", option, usual) for option in options]
    works += [(about, "", f"{language}-{name}.txt") for name, about in texts.items()]
    first = None
    for about, option, name in works:
        run = f"{HMMTAG} {command} {option} <"
        taken, small = seconds(f"{run} {name}", f"{run} {language}1.txt", runs=2)
        first = first or taken / os.path.getsize(name)
        row(
            about,
            shown(taken),
            f"{taken / os.path.getsize(name) / first:.2f}",
            shown(small) if name == usual else "",
        )


def decoding():
    formats = [
        "-f tsv",
        "-f conllu",
        "-f jsonl",
        "--confidence",
        "--nbest 5",
        "--plain",
        "-u jieba.dict",
    ]
    texts = {"thick": "thick with URLs and emoji", "short": "very short lines"}
    variations(
        "tag",
        "en",
        [*formats, "--tokenized", "-m 457.yaml"],
        texts | {"unknown": "30% new words, all different"},
    )
    variations(
        "segment",
        "zh",
        [*formats, "-f bmes", "--search"],
        texts | {"pairs": "学校 a million times on one line"},
    )

    table(
        "One line of 50 MB, on one core",
        "command",
        "time",
        "time for each byte, against short lines",
        "MB",
    )
    for command, language in (("tag", "en"), ("segment", "zh")):
        names = [f"{language}-line.txt", f"{language}-new.txt"]
        runs = [f"{HMMTAG} {command} -j 1 < {name}" for name in names]
        times = seconds(*runs, runs=1)
        huge, usual = (
            taken / os.path.getsize(name) for taken, name in zip(times, names, strict=True)
        )
        row(
            f"`{command}`", shown(times[0]), f"{huge / usual:.2f}", f"{peak_megabytes(runs[0]):.0f}"
        )


def other_commands():
    table("The other commands", "run", "time", "MB")
    Path("daily20.txt").write_bytes(DAILY.read_bytes() * 20)
    works = {
        f"`train`, {shape}, 1M tokens": f"train corpus.{shape} -o out.yaml"
        for shape in ("slash", "underscore", "penn", "columns", "conllu")
    }
    works |= {
        f"`train`, {shape}, People's Daily": f"train --task segment corpus.{shape} -o out.yaml"
        for shape in ("words", "labels", "bmes")
    }
    works |= {
        "`train`, People's Daily": f"train '{DAILY}' -o out.yaml",
        "the same 20 times over": "train daily20.txt -o out.yaml",
        "`tag --input-format conllu`, 1M tokens": "tag --input-format conllu corpus.conllu",
        "`tag --input-format columns`, 1M tokens": "tag --input-format columns corpus.columns",
        "`evaluate`, EWT test": f"evaluate '{EWT['test']}'",
        "`evaluate`, PKU test": f"evaluate '{PKU}'",
        "`score`, 5M tokens": "score en25.txt",
        "`sample`, 1M tokens": "sample -n 50000 --length 20",
        "`baum-welch`, 10M tokens, 17 states, 2 iterations": (
            "baum-welch en25.tokens en25.tokens --states 17 --iterations 2 -o out.yaml"
        ),
        "`merge zh-pos zh-pos`": "merge zh-pos zh-pos -o out.yaml",
        "`explain`": "explain 'The bear is on the move.'",
        "`inspect en-penn`": "inspect en-penn",
    }
    for about, arguments in works.items():
        (taken,) = seconds(f"{HMMTAG} {arguments}", runs=1)
        row(about, shown(taken), f"{peak_megabytes(f'{HMMTAG} {arguments}'):.0f}")


def library():
    table("The Python API", "call", "time")
    tagger, segmenter = hmmtag.load("en-penn"), hmmtag.load("zh-seg")
    english, chinese = (
        raw_lines(*EWT.values()) * 4,
        Path("zh5.txt").read_text("utf-8").split("\n"),
    )
    gold = list(hmmtag.read_corpus(EWT["train"]))
    works = {
        "`load`": lambda: hmmtag.load("en-penn"),
        "`tag_many`, 1M tokens": lambda: sum(map(len, tagger.tag_many(english))),
        "`segment_many`, 5.5 MB": lambda: sum(map(len, segmenter.segment_many(chinese))),
        "`with_dictionary`, 350,000 entries, cached": lambda: segmenter.with_dictionary(
            "jieba.dict"
        ),
        "`train`, EWT": lambda: hmmtag.train(gold),
    }
    for about, work in works.items():
        row(about, shown(seconds(work, runs=3)[0]))

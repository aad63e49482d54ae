"""UDPipe 1 without its parser: `train TREEBANK MODEL`, or `annotate MODEL` as a filter.

It trains for one epoch, which is enough for timing it but not for measuring its accuracy.
"""

import sys
from pathlib import Path

from ufal import udpipe


def train(treebank, path):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(treebank).read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), "epochs=1", "iterations=1", "none"
    )
    Path(path).write_bytes(model)


def annotate(path):
    model, steps = udpipe.Model.load(path), udpipe.Pipeline
    pipeline = steps(model, "tokenize", steps.DEFAULT, steps.NONE, "conllu")
    sys.stdout.write(pipeline.process(sys.stdin.read()))


{"train": train, "annotate": annotate}[sys.argv[1]](*sys.argv[2:])

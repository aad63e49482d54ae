"""Fine-tune a transformer on a treebank, and label sentences with it.

Only `make teach` needs this file, and PyTorch and transformers with it.
"""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

PRETRAINED = "FacebookAI/roberta-base"
STEPS = 520  # a little over one pass through EWT train
BATCH_WORDS = 500
LEARNING_RATE = 1e-4
FROZEN_LAYERS = 3
WARM_UP = 0.06  # the share of the steps over which the learning rate rises
CHECKPOINT_STEPS = 100
IGNORED = -100  # the label of a piece that the loss leaves out

Words = Sequence[str]


def batches(sentences: Sequence[Words], size: int) -> Iterator[list[int]]:
    """Indexes of sentences of like length, about `size` words at a time: padding is wasted work."""
    batch: list[int] = []
    words = 0
    for index in sorted(range(len(sentences)), key=lambda i: len(" ".join(sentences[i]))):
        batch.append(index)
        words += len(sentences[index]) + 2
        if words >= size:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


class Teacher:
    """One linear head over joint UPOS and XPOS tags, read at each word's last piece."""

    def __init__(self, source: str | Path, **options: Any) -> None:
        self.pieces = AutoTokenizer.from_pretrained(source, add_prefix_space=True)
        self.network = AutoModelForTokenClassification.from_pretrained(source, **options)

    def scores(self, sentences: Sequence[Words]) -> torch.Tensor:
        """A row of tag scores for each word, sentence after sentence."""
        inputs = self.pieces(sentences, is_split_into_words=True, padding=True, return_tensors="pt")
        rows, columns = [], []
        for row in range(len(sentences)):
            last_piece = {word: piece for piece, word in enumerate(inputs.word_ids(row))}
            del last_piece[None]
            rows += [row] * len(last_piece)
            columns += last_piece.values()
        with torch.autocast("cpu", torch.bfloat16):
            scores: torch.Tensor = self.network(**inputs).logits[rows, columns].float()
        return scores

    @torch.inference_mode()
    def label(self, sentences: Sequence[Words]) -> list[list[str]]:
        names = self.network.config.id2label
        labels: list[list[str]] = [[] for _ in sentences]
        for batch in batches(sentences, BATCH_WORDS):
            best = iter(self.scores([sentences[i] for i in batch]).argmax(dim=1).tolist())
            for index in batch:
                labels[index] = [names[next(best)] for _ in sentences[index]]
        return labels


def train(sentences: Sequence[Words], labels: Sequence[Words], folder: Path) -> None:
    """Write a teacher to `folder`, going on from the checkpoint beside it if there is one."""
    torch.manual_seed(0)
    names = sorted({label for sentence in labels for label in sentence})
    numbers = {name: number for number, name in enumerate(names)}
    # So few steps do not overfit, and drawing dropout's masks is slow on a CPU.
    teacher = Teacher(
        PRETRAINED,
        id2label=dict(enumerate(names)),
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",  # the fused kind's gradient is slow in bfloat16
    )
    network = teacher.network.train()
    network.base_model.embeddings.requires_grad_(False)
    network.base_model.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
    learned = [weights for weights in network.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(learned, fused=True)

    epoch = list(batches(sentences, BATCH_WORDS))
    passes = (random.Random(seed).sample(epoch, len(epoch)) for seed in count())
    steps = list(islice(chain.from_iterable(passes), STEPS))
    checkpoint, done = folder.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step, batch in enumerate(steps[done:], done + 1):
        share = step / (len(steps) + 1)
        rate = LEARNING_RATE * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        optimiser.param_groups[0]["lr"] = rate
        gold = torch.tensor([numbers[label] for i in batch for label in labels[i]])
        scores = teacher.scores([sentences[i] for i in batch])
        loss = torch.nn.functional.cross_entropy(scores, gold)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        print(
            f"{time.strftime('%X')} step {step} of {len(steps)}: loss {loss:.3f}", file=sys.stderr
        )
        if step % CHECKPOINT_STEPS == 0:
            unfinished = folder.with_suffix(".part")
            torch.save((step, network.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(checkpoint)
    unfinished = folder.with_suffix(".unfinished")
    network.save_pretrained(unfinished)
    teacher.pieces.save_pretrained(unfinished)
    unfinished.replace(folder)
    checkpoint.unlink(missing_ok=True)

"""Checking the final state of a hand-written model."""

import re

from hmmtag.errors import quoted
from hmmtag.model.counts import Model, Table
from hmmtag.model.document import Node
from hmmtag.text import bmes

_FINAL_STATE = re.compile(r"(?i)</s>|<e>|<?/?(?:end|stop|eos)>?")


def refuse_final_state(model: Model, node: Node) -> None:
    """A partial model may leave a state silent, so its final state would count for nothing."""
    for index, tag in enumerate(model.tags):
        if _FINAL_STATE.fullmatch(tag) and index not in model.emission.rows:
            raise node.fault(f"{quoted(tag)} emits nothing; put the moves to it in a `stop` table")


def check_stop(model: Model, stop: Table, node: Node) -> None:
    if model.context:
        raise node.fault("`stop` is for a plain model; a context table has the ends of lines")
    if stop.counted != model.transition.counted:
        raise node.fault("stop and transition must both hold `counts`, or both `probabilities`")
    if not stop.counted and not stop.values.any():
        raise node.fault("no state can stop; give one a probability, or leave `stop` out")
    for label in stop.columns[stop.values > 0]:
        if model.task == "segment" and not bmes.CLOSES_WORD[label]:
            raise node.fault(f"a line cannot end with {bmes.LABELS[label]}")

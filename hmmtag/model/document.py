"""YAML as plain text values with their lines, free of the surprises of `yaml.safe_load`.

Keys such as `on`, `010` and `12:30` stay strings, a repeated key is an error, and aliases cannot
multiply a small file into a huge one.
"""

import math
from typing import NamedTuple

import yaml

from hmmtag.errors import HmmtagError, quoted
from hmmtag.model.counts import MAX_COUNT

_MAX_DEPTH = 8
_MAX_ALIASED = 1 << 20


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node]"
    line: int

    def fault(self, message: str) -> HmmtagError:
        return HmmtagError(message, line=self.line)

    def mapping(self, what: str, keys: tuple[str, ...] | None = None) -> "dict[str, Node]":
        if not isinstance(self.value, dict):
            raise self.fault(f"{what} must be a mapping")
        for key, node in self.value.items():
            if keys and key not in keys:
                raise node.fault(f"{what} has the unknown key {quoted(key)}; use {', '.join(keys)}")
        return self.value

    def items(self, what: str) -> "list[Node]":
        if not isinstance(self.value, list):
            raise self.fault(f"{what} must be a list")
        return self.value

    def text(self, what: str) -> str:
        if not isinstance(self.value, str):
            raise self.fault(f"{what} must be a single value")
        return self.value

    def number(self, what: str) -> float:
        try:
            numerator, slash, denominator = self.text(what).partition("/")
            value = float(numerator) / float(denominator if slash else 1)
        except (ValueError, ZeroDivisionError):
            value = math.nan
        if not math.isfinite(value):
            raise self.fault(f"{what} must be a number, not {quoted(self.text(what))}")
        if value < 0:
            raise self.fault(f"{what} is negative: {self.value}")
        if value == MAX_COUNT and numerator == str(MAX_COUNT + 1):
            return value + 2  # a float cannot hold it, and must not round it down to the limit
        return value

    def flag(self, what: str) -> bool:
        word = self.text(what).lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.fault(f"{what} must be true or false")
        return word in ("true", "yes", "on")


def parse(data: bytes) -> Node:
    """The one document in `data`."""
    try:
        return _Builder().build(data)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise HmmtagError(f"this is not valid YAML: {error.problem}", line=line) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise HmmtagError(f"this is not YAML in UTF-8: {error.reason}", line=line) from None


class _Open:
    """A list or a mapping that is still being read."""

    def __init__(self, node: Node, anchor: str | None = None) -> None:
        self.node, self.anchor = node, anchor
        self.key: Node | None = None
        self.size = 0
        self.has_alias = False

    def add(self, node: Node) -> None:
        container = self.node.value
        if isinstance(container, list):
            container.append(node)
        elif self.key is None:
            self.key = node
        elif isinstance(container, dict):
            key = self.key.text("a key")
            if key in container:
                raise self.key.fault(f"the key {quoted(key)} is given twice; keep one")
            container[key] = Node(node.value, self.key.line)
            self.key = None


class _Builder:
    def __init__(self) -> None:
        self.stack = [_Open(Node([], 1))]
        self.anchors: dict[str | None, _Open] = {}
        self.aliased = 0

    def build(self, data: bytes) -> Node:
        for event in yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.ScalarEvent):
                self._close(_Open(Node(event.value, line), event.anchor))
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(self.stack) > _MAX_DEPTH:
                    raise HmmtagError("this is nested more deeply than any model", line=line)
                empty = Node({} if isinstance(event, yaml.MappingStartEvent) else [], line)
                self.stack.append(_Open(empty, event.anchor))
            elif isinstance(event, yaml.CollectionEndEvent):
                self._close(self.stack.pop())
            elif isinstance(event, yaml.AliasEvent):
                self._repeat(event.anchor, line)
        documents = self.stack[0].node.items("the file")
        if len(documents) != 1:
            raise HmmtagError(
                f"the file has {len(documents)} YAML documents, and needs one", line=1
            )
        return documents[0]

    def _close(self, done: _Open) -> None:
        if done.anchor:
            self.anchors[done.anchor] = done
        parent = self.stack[-1]
        parent.add(done.node)
        parent.size += done.size + 1
        parent.has_alias |= done.has_alias

    def _repeat(self, anchor: str | None, line: int) -> None:
        original = self.anchors.get(anchor)
        if original is None:
            raise HmmtagError(f"the alias *{anchor} refers to nothing before it", line=line)
        if original.has_alias:
            raise HmmtagError("nested aliases are not allowed; write the values out", line=line)
        self.aliased += original.size
        if self.aliased > _MAX_ALIASED:
            raise HmmtagError("aliases repeat over a million values; write them out", line=line)
        self.stack[-1].add(original.node)
        self.stack[-1].has_alias = True

"""Reading XML as passages of its text, each with the elements around and within it.

No schema says which elements part sentences, so the text does: where one element ends and the
next begins, in a parent that has no running text, there is a new paragraph. Some names that
HTML and TEI share are known to do so, or not to.
"""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from html.entities import html5
from xml.parsers import expat

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats.elements import Element, Markup, Path
from hmmtag.formats.passages import LONGEST, VISIBLE, Passage, place_to_cut

_PARAGRAPHS = {"p", "s", "head", "item", "li", "td", "th", "dt", "dd", "caption"}
_PARAGRAPHS |= {f"h{level}" for level in range(1, 7)}
_BLOCKS = _PARAGRAPHS | {"div", "br", "note", "blockquote", "pre", "speaker"}
_SPACED = {"w", "lb", "pb"}  # they part words even with no space beside them
_INLINE = {"a", "b", "i", "c", "em", "strong", "span", "hi", "emph", "pc", "name", "persname"}
_INLINE |= _SPACED | {"placename", "orgname", "date", "num", "ref", "sub", "sup", "code"}

_UNREAD = {"script", "style"}

_DEEPEST = 256
_MOST_EVENTS = 1 << 14  # in one passage
_GROWTH, _GRACE = 10, 1 << 20  # entities may make a document this many times longer, and then some
_REMEDIES = {
    expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: "; put one element around all the others",
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: "; write the character itself, or add a DOCTYPE",
}
_DECLARATION = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_REFERENCE = re.compile(r"&([^\s&;]+);")
_WRAP = re.compile(r"(?<![\u2e80-\U0003ffff])\n")


def declared_encoding(start: bytes) -> str | None:
    """The encoding that an XML file names for itself, by a byte-order mark or a declaration."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if not (found := _DECLARATION.match(start)):
        return None
    try:
        "a".encode(name := found[1].decode())
    except (LookupError, ValueError):
        raise HmmtagError(f"its encoding {quoted(name)} is unknown; give --encoding") from None
    return name


def cut_xml(chunks: Iterable[str], document: str) -> Iterator[list[Passage]]:
    """For each chunk of a document, the passages that it completes; and then the last ones."""
    reader = _Reader(document)
    for chunk in chunks:
        yield reader.feed(chunk.encode())
    yield reader.feed(b"", final=True)


class _Reader:
    def __init__(self, document: str) -> None:
        self._document, self._opening = document, True
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._text, self._entity
        parser.EntityDeclHandler = self._declared
        self._sizes: dict[str, int] = {}  # of the entities, expanded
        parser.DefaultHandlerExpand = lambda _: self._locate()
        parser.ExternalEntityRefHandler = self._external
        self._data, self._first_byte = b"", 0  # the input that `_locate` has not passed
        self._byte = self._character = self._made = 0
        self._done: list[Passage] = []
        self._parts: list[str] = []
        self._size, self._line = 0, 1
        self._markup = Markup([()], [], [])
        self._glued = self._has_words = False
        self._gap = 0  # the number of tags before the last word
        self._kinds: set[str] = set()  # of the tags since then

    def feed(self, data: bytes, final: bool = False) -> list[Passage]:
        self._data, self._first_byte = (
            self._data[self._byte - self._first_byte :] + data,
            self._byte,
        )
        try:
            self._parser.Parse(data, final)
        except expat.ExpatError as error:
            fault = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
            fault += _REMEDIES.get(expat.ErrorString(error.code), "")
            raise HmmtagError(fault, self._document, error.lineno) from None
        if final:
            self._cut(self._size, len(self._markup.places), last=True)
        done, self._done = self._done, []
        return done

    def _fault(self, message: str) -> HmmtagError:
        return HmmtagError(message, self._document, self._parser.CurrentLineNumber)

    def _locate(self, made: int = 0) -> None:
        """Count the characters up to this event, where the last run ends. It `made` some more."""
        byte, first = self._parser.CurrentByteIndex, self._first_byte
        if byte > self._byte:
            self._character += len(self._data[self._byte - first : byte - first].decode())
            self._byte = byte
            for run in reversed(self._markup.runs):
                if run[2] > run[1]:
                    break
                run[2] = self._character
        self._made += made
        if self._made > _GROWTH * self._character + _GRACE + len(self._data):
            raise self._fault("its entities expand to far more than the file; write them out")

    def _declared(self, name: str, _: bool, value: str | None, *__: object) -> None:
        """A runaway entity is refused before any of it is made."""
        inner = (self._sizes.get(each, 0) for each in _REFERENCE.findall(value or ""))
        self._sizes[name] = len(value or "") + sum(inner)
        if self._sizes[name] > _GRACE:
            raise self._fault(f"the entity {quoted(name)} expands to over a million characters")

    def _external(self, _: str | None, __: str | None, name: str | None, ___: str | None) -> int:
        raise self._fault(
            f"an entity refers to {quoted(name or '')}, which is never read; include its text"
        )

    def _entity(self, name: str, is_parameter: bool) -> None:
        """One that only an unread DTD could define, as XHTML's does."""
        if not is_parameter:
            if f"{name};" not in html5:
                raise self._fault(f"the entity {quoted(name)} is not defined in this file; add it")
            self._text(html5[f"{name};"])

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._locate(len(name) + sum(map(len, attributes.values())))
        element, path = Element(name, attributes), self._markup.paths[-1]
        if len(path) >= _DEEPEST:
            raise self._fault(f"the elements are nested over the limit of {_DEEPEST}")
        if attributes.get("break") == "no":
            self._glue()
        elif element.kind in _SPACED:
            self._add(" ", 0)
        self._tag(element, (*path, element))

    def _end(self, _: str) -> None:
        self._locate()
        self._tag(self._markup.paths[-1][-1], self._markup.paths[-1][:-1])

    def _tag(self, element: Element, path: Path) -> None:
        self._markup.paths.append(path)
        self._markup.places.append(self._size)
        self._kinds.add(element.kind)
        if len(self._markup.places) - self._gap >= _MOST_EVENTS:
            self._cut(self._size, len(self._markup.places))

    def _text(self, text: str) -> None:
        self._locate(len(text))
        if any(element.kind in _UNREAD for element in self._markup.paths[-1][-1:]):
            return
        visible = VISIBLE.search(text)
        if (blank := visible.start() if visible else len(text)) and not self._glued:
            self._add(text[:blank], 0)
        if not visible:
            return
        if self._kinds:
            self._judge_tags()
        self._markup.paths[-1][-1].has_text = True
        self._gap, self._kinds, self._glued = len(self._markup.places), set(), False
        self._add(text[blank:], blank)

    def _judge_tags(self) -> None:
        """Whether the tags since the last word part paragraphs, or words, or nothing."""
        depths = list(map(len, self._markup.paths[self._gap :]))
        around = self._markup.paths[-1][: min(depths)]
        running = any(each.has_text for each in around[-2:])
        running |= any(each.kind in ("p", "s") for each in around)
        between = len(around) < min(depths[0], depths[-1]) and not self._kinds <= _INLINE
        if self._kinds & _BLOCKS or (not running and (between or "title" in self._kinds)):
            closing = next((at for at in range(1, len(depths)) if depths[at] > depths[at - 1]), 0)
            self._cut(self._size, self._gap + (closing or len(depths)) - 1)
        elif between:
            self._add(" ", 0)

    def _glue(self) -> None:
        """Drop the whitespace on either side of this place, which is within a word."""
        text = "".join(self._parts).rstrip()
        self._parts, self._size, self._glued = [text], len(text), True
        _, places, runs = self._markup
        places[self._gap :] = [min(place, len(text)) for place in places[self._gap :]]
        del runs[bisect_left(runs, [len(text)]) :]

    def _add(self, text: str, skipped: int) -> None:
        start = self._character + skipped
        self._markup.runs.append([self._size, start, start])
        self._parts.append(text)
        self._size += len(text)
        while self._size >= LONGEST:
            end = place_to_cut("".join(self._parts)[:LONGEST])
            self._cut(end, bisect_left(self._markup.places, end))

    def _cut(self, end: int, tags: int, last: bool = False) -> None:
        """Make a passage of so many characters and tags."""
        text, (paths, places, runs) = "".join(self._parts), self._markup
        own = text[:end]
        if any(element.kind in _PARAGRAPHS for element in paths[min(self._gap, tags)]):
            own = _WRAP.sub(" ", own)  # its lines are only as an editor wrapped the source
        first = not self._has_words and bool(VISIBLE.search(own))
        self._has_words |= first
        markup = Markup(paths[: tags + 1], places[:tags], [*runs, [self._size, 0, 0]])
        self._done.append(
            Passage(own, self._document, 0, self._line, self._opening, True, last, first, markup)
        )
        kept = runs[max(bisect_left(runs, [end + 1]) - 1, 0) :] if end < self._size else []
        self._markup = Markup(
            paths[tags:],
            [max(place - end, 0) for place in places[tags:]],
            [[place - end, start, stop] for place, start, stop in kept],
        )
        self._parts, self._size, self._gap = (
            [text[end:]],
            self._size - end,
            max(self._gap - tags, 0),
        )
        self._opening, self._line = False, self._parser.CurrentLineNumber

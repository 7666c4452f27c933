"""One XML file as plain elements that know their lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from controllers.errors import SearchtrackError
from controllers.files import read_bytes

DEEPEST = 200  # levels of nodes; py_trees recurses, and Python's stack is short
MOST_NODES = 100_000

_LONG_FORMS = ("action", "condition", "control", "decorator")
_HINTS = {
    expat.errors.XML_ERROR_INVALID_TOKEN: (
        "a character that XML does not allow here; use plain quotes, write & and < as &amp; and "
        "&lt;, and save the file as UTF-8"
    ),
    expat.errors.XML_ERROR_NO_ELEMENTS: "the file is empty",
    expat.errors.XML_ERROR_MISPLACED_XML_PI: "nothing may come before <?xml, not even a blank line",
}


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    place: str  # "file:line" of its opening "<"
    children: list["Element"] = field(default_factory=list)
    text: str = ""  # the first that it holds
    condition: bool = False  # it was written as <Condition ID="…"/>

    @property
    def line(self) -> str:
        return self.place.rpartition(":")[2]

    @property
    def ports(self) -> dict[str, str]:
        """The attributes that are neither its name nor the format's own."""
        items = self.attributes.items()
        return {k: v for k, v in items if not k.startswith("_") and k.casefold() != "name"}

    @property
    def is_call(self) -> bool:
        return self.named("subtree", "subtreeplus")

    def named(self, *tags: str) -> bool:
        return self.tag.casefold() in tags

    def get(self, name: str) -> str:
        """An attribute, in whatever letter case; "" if there is none."""
        return self.attributes.get(self._spelt(name), "").strip()

    def take(self, name: str) -> str:
        """As `get`, but it removes the attribute."""
        return self.attributes.pop(self._spelt(name), "").strip()

    def walk(self) -> Iterator["Element"]:
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.children)

    def shorten(self) -> None:
        """Turn <Action ID="X"/> into <X/>."""
        if self.named(*_LONG_FORMS) and (tag := self.take("ID")):
            self.tag, self.condition = tag, self.named("condition")

    def _spelt(self, name: str) -> str:
        words = (word for word in self.attributes if word.casefold() == name.casefold())
        return name if name in self.attributes else next(words, name)


def read_elements(path: Path, room: int = MOST_NODES) -> Element:
    """A file's outermost element. Expat gives the line where a tag opens; lxml, its last."""
    parser = expat.ParserCreate()
    stack = [Element("", {}, str(path))]

    def refusal(cause: str) -> SearchtrackError:
        return SearchtrackError(f"{path}:{parser.CurrentLineNumber}: {cause}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal room
        if (room := room - 1) < 0:
            raise refusal(f"more than the limit of {MOST_NODES:,} elements")
        if len(stack) > DEEPEST + 2:
            raise refusal(f"nested deeper than the limit of {DEEPEST} levels")
        element = Element(tag, attributes, f"{path}:{parser.CurrentLineNumber}")
        stack[-1].children.append(element)
        stack.append(element)

    def text(data: str) -> None:
        stack[-1].text = stack[-1].text or data.strip()

    def doctype(name: str, system: str | None, public: str | None, inner: int) -> None:
        if system or inner:
            raise refusal("a DOCTYPE that defines or fetches anything is not supported; remove it")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: stack.pop()
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(read_bytes(path), True)
    except expat.ExpatError as error:
        cause = _reword(expat.errors.messages[error.code], stack[-1])
        raise refusal(f"bad XML at column {error.offset + 1}: {cause}") from None
    except (LookupError, ValueError) as error:
        raise refusal(f"{error}; save the file as UTF-8") from None
    return stack[0].children[0]


def _reword(cause: str, innermost: Element) -> str:
    ends = (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS)
    if cause in ends and innermost.tag:
        return f"<{innermost.tag}> of line {innermost.line} is not closed"
    return _HINTS.get(cause, cause)

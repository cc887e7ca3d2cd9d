"""Writing XMP sidecars. All that a sidecar already holds stays, but for the properties named."""

import math
import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from photoclust.files.moments import Moment
from photoclust.files.statements import PROPERTIES, Position
from photoclust.files.xmp import NAMESPACES, xml_of
from photoclust.logs import tolerating

# By names such as "xmp:Rating", with a prefix of `NAMESPACES`. A list is a list of items, and
# None removes the property.
Values = Mapping[str, str | Sequence[str] | None]

_RDF = NAMESPACES["rdf"]
_EMPTY = (
    f'<x:xmpmeta xmlns:x="{NAMESPACES["x"]}" x:xmptk="photoclust">\n'
    f' <rdf:RDF xmlns:rdf="{_RDF}">\n </rdf:RDF>\n</x:xmpmeta>'
).encode()
_FORMS = {name: known.form for name, known in PROPERTIES.items() if known.form} | {
    "digiKam:TagsList": "Seq",
    "darktable:colorlabels": "Seq",
}
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_UNFINISHED = ".photoclust-part"


def amended(sidecar: bytes | None, values: Values) -> bytes:
    """A plain value replaces the property's, and a list's items are added to it.

    Raises ValueError if `sidecar` is not XMP, or XML cannot hold a value.
    """
    return _edited(sidecar, values, _Editor.write)


def without(sidecar: bytes, values: Values) -> bytes:
    """Takes back what `amended` wrote, as far as it has not been changed since."""
    return _edited(sidecar, values, _Editor.withdraw)


def _edited(sidecar: bytes | None, values: Values, edit: Callable[..., None]) -> bytes:
    try:
        document = minidom.parseString(xml_of(sidecar or b"") or _EMPTY)
        if not (roots := document.getElementsByTagNameNS(_RDF, "RDF")):
            raise ValueError("It holds no RDF")
        editor = _Editor(document, roots[0])
        for name, value in values.items():
            edit(editor, name, value)
        parts = map(_xml, document.childNodes)
        content = "\n".join([*parts, ""]).encode()
        minidom.parseString(content)
    except (ExpatError, LookupError, RecursionError) as error:
        raise ValueError(str(error)) from error
    return content


def date_values(moment: Moment) -> dict[str, str]:
    """Programs differ in which of the two they read."""
    return dict.fromkeys(["exif:DateTimeOriginal", "photoshop:DateCreated"], str(moment.local()))


def position_values(position: Position) -> dict[str, str]:
    def written(degrees: float, sides: str) -> str:
        part, whole = math.modf(abs(degrees))
        return f"{whole:.0f},{60 * part:.7f}{sides[degrees < 0]}"

    return {
        "exif:GPSLatitude": written(position[0], "NS"),
        "exif:GPSLongitude": written(position[1], "EW"),
    }


def write_sidecar(path: str, content: bytes) -> None:
    """All or nothing, even if the power fails. Raises `OSError`."""
    unfinished = _unfinished(path)
    try:
        discard_unfinished(path)
        with open(unfinished, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(path):
            shutil.copystat(path, unfinished)
            os.utime(unfinished)
        os.replace(unfinished, path)
    finally:
        discard_unfinished(path)
    if os.name == "posix":  # the new name must be on the disk before anything is removed
        folder = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            with tolerating(f"Flushing the folder of {path}", OSError):  # some shares refuse
                os.fsync(folder)
        finally:
            os.close(folder)


def discard_unfinished(path: str) -> None:
    """What a crash left of writing the sidecar at `path`."""
    with suppress(FileNotFoundError):
        os.remove(_unfinished(path))


def _unfinished(path: str) -> str:
    return os.path.join(os.path.dirname(path), _UNFINISHED)


class _Editor:
    def __init__(self, document: minidom.Document, root: minidom.Element) -> None:
        self._document, self._root = document, root
        self._descriptions = _children(root)
        self._new: minidom.Element | None = None

    def write(self, name: str, value: str | Sequence[str] | None) -> None:
        prefix, _, local = name.partition(":")
        address, form = (
            NAMESPACES[prefix],
            _FORMS.get(name, "" if isinstance(value, str) else "Bag"),
        )
        items = [value] if isinstance(value, str) else list(value or ())
        holder = None
        for description in self._descriptions:
            if description.hasAttributeNS(address, local):
                items = [description.getAttributeNS(address, local), *items]
                description.removeAttributeNS(address, local)
            for old in _children(description):
                if (old.namespaceURI, old.localName) != (address, local):
                    continue
                if form and value is not None and _children(old) and holder is None:
                    holder = _children(old)[0]
                else:
                    items = [_text(old), *items]
                    description.removeChild(old)
        if value is None:
            return
        if not form:
            self._add_property(name).appendChild(self._document.createTextNode(items[-1]))
            return
        holder = holder or self._add(self._add_property(name), f"rdf:{form}", 4)
        if form == "Alt":
            self._set_default(holder, items[-1])
        else:
            self._extend(holder, items)

    def withdraw(self, name: str, value: str | Sequence[str] | None) -> None:
        prefix, _, local = name.partition(":")
        address, ours = NAMESPACES[prefix], [value] if isinstance(value, str) else value or ()
        for description in self._descriptions:
            present = description.hasAttributeNS(address, local)
            if present and description.getAttributeNS(address, local) in ours:
                description.removeAttributeNS(address, local)
            for old in _children(description):
                if (old.namespaceURI, old.localName) == (address, local):
                    items = [item for holder in _children(old) for item in _children(holder)]
                    written = [item for item in items if _text(item) in ours]
                    if written == items and (items or _text(old) in ours):
                        description.removeChild(old)
                    for item in written:
                        _children(old)[0].removeChild(item)

    def _extend(self, holder: minidom.Element, items: Iterable[str]) -> None:
        known = {"", *map(_text, _children(holder))}
        for item in dict.fromkeys(items):
            if item not in known:
                self._add(holder, "rdf:li", 5).appendChild(self._document.createTextNode(item))

    def _set_default(self, holder: minidom.Element, text: str) -> None:
        """The other languages stay."""
        for old in _children(holder):
            if old.getAttribute("xml:lang") in ("", "x-default"):
                holder.removeChild(old)
        item = self._add(holder, "rdf:li", 5)
        item.setAttribute("xml:lang", "x-default")
        item.appendChild(self._document.createTextNode(text))
        if (first := _children(holder)[0]) is not item:
            holder.insertBefore(item, first)

    def _add_property(self, name: str) -> minidom.Element:
        """In a description of our own, where no prefix can mean something else."""
        if self._new is None:
            abouts = (old.getAttributeNS(_RDF, "about") for old in self._descriptions)
            self._new = self._add(self._root, "rdf:Description", 2)
            self._new.setAttribute("rdf:about", next(filter(None, abouts), ""))
        prefix = name.partition(":")[0]
        self._new.setAttribute(f"xmlns:{prefix}", NAMESPACES[prefix])
        return self._add(self._new, name, 3)

    def _add(self, parent: minidom.Element, name: str, depth: int) -> minidom.Element:
        """As the last child, on a line of its own."""
        element = self._document.createElementNS(NAMESPACES[name.partition(":")[0]], name)
        if name.startswith("rdf:") and self._root.prefix != "rdf":
            element.setAttribute("xmlns:rdf", _RDF)
        if not isinstance(parent.lastChild, minidom.Text):
            parent.appendChild(self._document.createTextNode("\n" + " " * (depth - 1)))
        for node in self._document.createTextNode("\n" + " " * depth), element:
            parent.insertBefore(node, parent.lastChild)
        return element


def _xml(node: Any) -> str:
    """As `toxml`, which would turn the line breaks in attributes into spaces."""
    if isinstance(node, minidom.Text):
        return node.data.translate(_IN_TEXT)
    if not isinstance(node, minidom.Element):
        return node.toxml()
    attributes = "".join(
        f' {name}="{text.translate(_IN_ATTRIBUTE)}"' for name, text in node.attributes.items()
    )
    inner = "".join(map(_xml, node.childNodes))
    return f"<{node.tagName}{attributes}" + (f">{inner}</{node.tagName}>" if inner else "/>")


def _children(element: minidom.Element) -> list[minidom.Element]:
    return [child for child in element.childNodes if isinstance(child, minidom.Element)]


def _text(element: minidom.Element) -> str:
    return "".join(n.data for n in element.childNodes if isinstance(n, minidom.Text)).strip()

"""XMP's data model, read from its XML."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
    "xmpDM": "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
    "xmpRights": "http://ns.adobe.com/xap/1.0/rights/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "stEvt": "http://ns.adobe.com/xap/1.0/sType/ResourceEvent#",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "hdrgm": "http://ns.adobe.com/hdr-gain-map/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "darktable": "http://darktable.sf.net/",
    "GIMP": "http://www.gimp.org/xmp/",
    "GAudio": "http://ns.google.com/photos/1.0/audio/",
    "GDepth": "http://ns.google.com/photos/1.0/depthmap/",
    "Container": "http://ns.google.com/photos/1.0/container/",
}
# Some programs leave out the last character of an address.
_PREFIXES = {address.rstrip("/#"): prefix for prefix, address in NAMESPACES.items()}
_END = b"</x:xmpmeta>"
LISTS = ("rdf:Bag", "rdf:Seq", "rdf:Alt")


class Items(NamedTuple):
    form: str  # one of LISTS
    values: list["Value"]  # the default language first


Fields = list[tuple[str, "Value"]]  # by names such as "dc:title"; "address:name" if it is unknown
Value = str | Items | Fields


def read_fields(packet: bytes) -> Fields:
    """Raises ValueError if it is not XMP."""
    try:
        root = ElementTree.fromstring(xml_of(packet))
        lists = [element for element in root.iter() if _name(element.tag) == "rdf:RDF"]
        if not lists and (len(root) or _name(root.tag) != "x:xmpmeta"):
            raise ValueError("It holds no RDF")
        return [field for rdf in lists for node in rdf for field in _fields(node)]
    except (ElementTree.ParseError, LookupError, RecursionError) as error:
        raise ValueError(str(error)) from error


def packets_in(block: bytes) -> list[bytes]:
    """Some programs put a JPEG's two packets one after the other."""
    *whole, _ = block.split(_END)
    return [part[part.find(b"<x:xmpmeta") :] + _END for part in whole] if whole[1:] else [block]


def xml_of(packet: bytes) -> bytes:
    """Without the padding around it. XMP has no document type, whose entities could explode."""
    if b"<!DOCTYPE" in packet:
        raise ValueError("It declares a document type")
    return packet if b"\0" in packet[:4] else packet.strip(b"\0\xff \t\r\n")


def _name(tag: str) -> str:
    address, _, name = tag.removeprefix("{").rpartition("}")
    return f"{_PREFIXES.get(address.rstrip('/#'), address)}:{name}"


def _fields(node: Element) -> Iterator[tuple[str, Value]]:
    for key, text in node.attrib.items():
        name = _name(key)
        if name == "rdf:value" or not name.startswith(("rdf:", "xml:", ":about")):
            yield name, text
    for child in node:
        name = _name(child.tag)
        yield from _fields(child) if name == "rdf:Description" else [(name, _value(child))]


def _value(element: Element) -> Value:
    fields = list(_fields(element)) if not _is_list(element) else None
    if fields is None:
        items = sorted(element[0], key=lambda item: "x-default" not in item.attrib.values())
        return Items(_name(element[0].tag), [_value(item) for item in items])
    text = element.get(f"{{{NAMESPACES['rdf']}}}resource") or element.text or ""
    return [*fields, ("rdf:value", text)] if fields and text.strip() else fields or text


def _is_list(element: Element) -> bool:
    return len(element) == 1 and _name(element[0].tag) in LISTS

"""A parcel as one HTML file that needs nothing else."""

import base64
import html
import io
import os
from collections.abc import Iterator

from PIL import Image

from photoclust.library.organise.parcels import Entry, Parcel
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store

THUMBNAIL_SIDE, THUMBNAIL_QUALITY = 360, 75
_STYLE = """
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; }
body { margin: 32px auto; padding: 0 24px; max-width: 1400px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 0 0 12px; font-size: 16px; break-after: avoid; }
p, small { opacity: 0.7; }
p { margin: 0 0 20px; }
section, figure { display: inline-block; vertical-align: top; }
section { margin: 0 8px 12px 0; padding: 14px 4px 0 16px; background: #8881; border-radius: 10px; }
figure { margin: 0 12px 14px 0; width: 200px; break-inside: avoid; }
img { display: block; width: 200px; height: 160px; margin-bottom: 6px; object-fit: contain; }
figcaption { font-size: 12px; }
b, small { display: block; font-size: inherit; }
"""


def contact_sheet(store: Store, parcel: Parcel, task: Task) -> Iterator[bytes]:
    for piece in _pieces(store, parcel, task):
        yield piece.encode(errors="replace")  # a name need not be UTF-8


def _pieces(store: Store, parcel: Parcel, task: Task) -> Iterator[str]:
    title, total = html.escape(parcel.title), len(parcel)
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{title}</h1><p>{total:,} {'photo' if total == 1 else 'photos'}</p><main>\n"
    )
    for name, entries in parcel.sections:
        yield f"<section><h2>{html.escape(name)}</h2>\n" if name else "<section>\n"
        for entry in entries:
            yield _figure(entry, catalog.preview(store, entry.photo.picture))
            task.advance()
        yield "</section>\n"
    yield "</main></body></html>\n"


def _figure(entry: Entry, preview: bytes | None) -> str:
    photo = entry.photo
    name = html.escape(photo.name)
    source = f' src="data:image/jpeg;base64,{_thumbnail(preview)}"' if preview else ""
    label = f"<b>{html.escape(entry.label)}</b>" if entry.label else ""
    video = photo.length and f"Video, {photo.length}"
    facts = " · ".join(
        filter(None, [video, f"{photo.width} × {photo.height}", (photo.taken or "")[:10]])
    )
    # A sheet gets passed on, so it names the folder without the path that leads there.
    folder = html.escape(os.path.basename(os.path.dirname(photo.path)))
    return (
        f'<figure><img{source} alt="{name}" loading="lazy"><figcaption>{label}{name}'
        f"<small>{html.escape(facts)}</small><small>{folder}</small></figcaption></figure>\n"
    )


def _thumbnail(preview: bytes) -> str:
    picture, saved = Image.open(io.BytesIO(preview)), io.BytesIO()
    picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    picture.save(saved, "JPEG", quality=THUMBNAIL_QUALITY)
    return base64.b64encode(saved.getvalue()).decode()

"""Small videos made with PyAV: a camera that pans over a sample photo, with a tune."""

import json
from fractions import Fraction

import av
import numpy as np

from tests import samples

SIZE, RATE, SOUND_RATE = (160, 96), 10, 8000


def film(
    path,
    sample="astronaut",
    *,
    start=0.0,
    seconds=4.0,
    size=SIZE,
    rate=RATE,
    speed=1.0,
    codec="libx264",
    crf=23,
    tunes=(1,),
    tags=None,
    retouch=lambda pixels, time: pixels,
    **opening,
):
    """`start` is where in the one long take it begins. Each of `tunes` is a sound track."""
    photo = samples.photo(sample).convert("RGB").resize((400, 300))
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w+b") as file, av.open(file, "w", **opening) as container:
        container.metadata.update(tags or {})
        options = {"libx264": {"crf": str(crf), "preset": "veryfast"}}.get(codec, {})
        options = {"x265-params": "log-level=0"} if codec == "libx265" else options
        track = container.add_stream(codec, rate, options)
        coder = track.cctx
        coder.width, coder.height = size
        coder.pix_fmt, coder.thread_count = "yuvj420p" if codec == "mjpeg" else "yuv420p", 1
        sounds = [container.add_stream("aac", SOUND_RATE, layout="mono") for _ in tunes]
        for number in range(round(seconds * rate)):
            time = start + number / rate
            left, top = 18 * time * speed, 80 + 50 * np.sin(time * speed)
            view = np.array(photo.resize(size, box=(left, top, left + 200, top + 120)))
            frame = av.VideoFrame.from_ndarray(retouch(view, time), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(track.encode(frame))
        container.mux(track.encode())
        for tune, sound in zip(tunes, sounds, strict=True):
            times = start + np.arange(round(seconds * SOUND_RATE)) / SOUND_RATE
            pitches = np.random.default_rng(tune).uniform(200, 1800, 999)[(2 * times).astype(int)]
            wave = (0.3 * np.sin(2 * np.pi * pitches * times)).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
            frame.sample_rate, frame.pts = SOUND_RATE, 0
            container.mux([*sound.encode(frame), *sound.encode()])
    return path


def remux(source, path, *, tracks=None, tags=None, turn=0, slower=1, lag=0, chapters=(), **opening):
    """The same packets in a new container, which has only the `tags` given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(source)) as old, av.open(str(path), "w", **opening) as new:
        new.metadata.update(tags or {})
        kept = [old.streams[index] for index in tracks or range(len(old.streams))]
        copies = {track.index: new.add_stream_from_template(track) for track in kept}
        if turn:
            copies[0].set_display_rotation(turn)
        second = Fraction(1)
        new.set_chapters(
            [
                {
                    "id": n,
                    "start": n,
                    "end": n + 1,
                    "time_base": second,
                    "metadata": {"title": title},
                }
                for n, title in enumerate(chapters)
            ]
        )
        for packet in old.demux(kept):
            if packet.size:
                shift = round(lag / packet.time_base) * (packet.stream.type == "audio")
                packet.pts, packet.dts = packet.pts * slower + shift, packet.dts * slower + shift
                packet.stream = copies[packet.stream.index]
                new.mux(packet)
    return path


def with_box(path, kind, content=b"", *, length=None):
    """Ends an MP4 file with one more box. Past its content, `length` makes it sparse."""
    with open(path, "r+b") as file:
        start, length = file.seek(0, 2), length or 16 + len(content)
        file.write(b"\0\0\0\1" + kind + length.to_bytes(8) + content)
        file.truncate(start + length)
    return path


def takeout_json(path, description):
    fields = {"title": path.name, "description": description, "url": "-"}
    path.with_name(f"{path.name}.json").write_text(json.dumps(fields))

"""Writes a `Video` as Motion JPEG in AVI, and a `Sound` as WAV."""

import wave
from io import BytesIO
from itertools import accumulate
from random import Random
from struct import pack

from deskwork.documents.build.clips import Sound, Video
from deskwork.documents.build.png_sketch import draw_sketch
from deskwork.documents.build.sketch import Sketch

_WIDTH, _HEIGHT = 960, 540
_HAS_INDEX = _KEY_FRAME = 0x10
_SAMPLES_A_SECOND, _SAMPLES_A_TONE, _SILENCE = 8000, 2000, 128


def write_video(video: Video) -> bytes:
    frames = [frame for sketch, seconds in video.scenes for frame in [_jpeg(sketch)] * seconds]
    count, largest = len(frames), max(map(len, frames))
    main = pack("<10I16x", 1_000_000, largest, 0, _HAS_INDEX, count, 0, 1, largest, _WIDTH, _HEIGHT)
    stream = b"vidsMJPG" + pack("<12x5Ii8x2H", 1, 1, 0, count, largest, -1, _WIDTH, _HEIGHT)
    bitmap = pack("<3I2H4sI16x", 40, _WIDTH, _HEIGHT, 1, 24, b"MJPG", _WIDTH * _HEIGHT * 3)
    streams = _chunk(b"LIST", b"strl", _chunk(b"strh", stream), _chunk(b"strf", bitmap))
    chunks = [_chunk(b"00dc", frame) for frame in frames]
    offsets = accumulate(map(len, chunks), initial=len(b"movi"))
    index = (pack("<4s3I", b"00dc", _KEY_FRAME, at, len(f)) for f, at in zip(frames, offsets, strict=False))
    header = _chunk(b"LIST", b"hdrl", _chunk(b"avih", main), streams)
    return _chunk(b"RIFF", b"AVI ", header, _chunk(b"LIST", b"movi", *chunks), _chunk(b"idx1", *index))


def write_sound(sound: Sound) -> bytes:
    random, count, samples = Random(sound.seed), round(sound.seconds * _SAMPLES_A_SECOND), bytearray()
    while len(samples) < count:
        rise = 2 + int(random.random() * 10)
        # A triangle wave needs no sine, whose last digit may differ between machines.
        levels = [*range(rise), *range(rise, -rise, -1), *range(-rise, 0)]
        period = bytes(_SILENCE + 16 * level // rise for level in levels)
        samples += period * (_SAMPLES_A_TONE // len(period)) + bytes([_SILENCE]) * (_SAMPLES_A_TONE // 4)
    with wave.open(file := BytesIO(), "wb") as writer:
        writer.setparams((1, 1, _SAMPLES_A_SECOND, count, "NONE", ""))
        writer.writeframes(samples[:count])
    return file.getvalue()


def _jpeg(sketch: Sketch) -> bytes:
    draw_sketch(sketch, scale=1).save(file := BytesIO(), "JPEG", quality=70)
    return file.getvalue()


def _chunk(name: bytes, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return name + pack("<I", len(body)) + body + b"\0" * (len(body) % 2)

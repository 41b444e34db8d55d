"""Paint a clip as a still or a GIF."""

import itertools
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from PIL import GifImagePlugin, Image, ImageChops, ImageDraw, ImageFont

from collectors.playback.clips import Clip
from collectors.playback.filming import Progress
from mocks import view
from mocks.view.pen import INK

RECONSTRUCTION = "Reconstruction"
GIF_INTERVAL = 0.04  # seconds
_TAG_COLOUR = (255, 214, 102)
_COLOURS = 127  # of one frame; the next index stands for a pixel that has not changed
_SHORTEST, _LONGEST, _LAST_PAUSE = 2, 60_000, 100  # how long a frame stays, in 1/100 s


class Shot(NamedTuple):
    camera: view.Camera
    size: tuple[int, int]
    follows: bool = False


def paint(picture: view.Picture, shot: Shot, tags: list[str]) -> Image.Image:
    """Paint one picture, with the tags written in its top left corner."""
    camera = shot.camera
    if shot.follows:
        camera = camera.following(picture)
        camera = camera._replace(y=camera.y + camera.height / 6)  # little to see below his feet
    image = view.paint(picture, camera, shot.size)
    if tags:
        size = max(min(image.width / 40, image.height / 12), 11)
        text, font, pen = " · ".join(tags), ImageFont.load_default(size), ImageDraw.Draw(image)
        box = size / 2, size / 2, size * 1.7 + pen.textlength(text, font), size * 2.2
        pen.rounded_rectangle(box, size / 3, _TAG_COLOUR)
        pen.text((size * 1.1, size * 1.35), text, INK, font, anchor="lm")
    return image


def tags_of(clip: Clip, speed: float = 1) -> list[str]:
    return [RECONSTRUCTION] * bool(clip.doubt) + [f"{speed:.3g}x speed"] * (speed != 1)


def write_gif(file: BinaryIO, clip: Clip, shot: Shot, speed: float, progress: Progress) -> None:
    """Write it frame by frame, since Pillow's `save` would hold them all in memory."""
    shown, tags = None, tags_of(clip, speed)
    frames = [*_frames(clip, speed)]
    for number, (picture, hundredths) in enumerate(frames):
        progress(number, len(frames))
        image = paint(picture, shot, tags)
        options = {"duration": 10 * hundredths, "disposal": 1, "include_color_table": True}
        if shown is None:
            patch, place = image.quantize(256, kmeans=2), (0, 0)
            file.writelines(GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0])
        else:
            patch, place = _changes(shown, image)
            options["transparency"] = _COLOURS
        file.writelines(GifImagePlugin.getdata(patch, place, **options))
        shown = image
    file.write(b";")


def _frames(clip: Clip, speed: float) -> Iterator[tuple[view.Picture, int]]:
    """Each picture that differs from the one before, and how long it stays."""
    even = [(seconds + 1e-6) // clip.interval * clip.interval for seconds in clip.times]
    ticks = [round(100 * seconds / speed) for seconds in even]
    starts = [0]
    for n in range(1, len(ticks)):
        if clip.pictures[n] != clip.pictures[starts[-1]]:
            if len(starts) > 1 and ticks[n] - ticks[starts[-1]] < _SHORTEST:
                starts.pop()
            starts.append(n)
    times = [*(ticks[n] for n in starts), ticks[-1] + _LAST_PAUSE]
    for n, (begins, ends) in zip(starts, itertools.pairwise(times), strict=True):
        yield clip.pictures[n], max(_SHORTEST, min(ends - begins, _LONGEST))


def _changes(before: Image.Image, after: Image.Image) -> tuple[Image.Image, tuple[int, int]]:
    difference = ImageChops.difference(before, after)
    box = difference.getbbox() or (0, 0, 1, 1)
    red, green, blue = difference.crop(box).split()
    is_same = ImageChops.lighter(ImageChops.lighter(red, green), blue).point([255] + [0] * 255)
    changed = after.crop(box)
    changed.paste(view.SKY, mask=is_same)  # so that the palette goes to what has changed
    patch = changed.quantize(_COLOURS, kmeans=2)
    palette = patch.getpalette() or []
    patch.putpalette(palette + [0] * (3 * (_COLOURS + 1) - len(palette)))
    patch.paste(_COLOURS, mask=is_same)
    return patch, box[:2]

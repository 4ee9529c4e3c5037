"""A chart needs no more than 256 colours, and then takes a third of the bytes."""

from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

SAMPLE = 64, 64
FLAT_COLOURS, FLAT_SHARE = 32, 0.8  # So few colours fill so much of a chart, but not of a photo.
CHART_COLOURS = 30_000  # A picture with more is a photograph, which a palette would spoil.
EXACT = 48  # of the commonest colours, or a pale fill would be averaged into the white around it


def open_chart(file: Path | BytesIO) -> Image.Image | None:
    """The picture, if Matplotlib drew it, on white, and it holds no photograph."""
    try:
        with Image.open(file) as picture:
            if "Matplotlib" not in picture.info.get("Software", ""):
                return None
            picture.load()
    except OSError:  # such as an SVG, or a picture on another site
        return None
    sample = picture.resize(SAMPLE, Image.Resampling.NEAREST).convert("RGBA")
    corner = picture.crop((0, 0, 1, 1)).convert("RGBA").getpixel((0, 0))
    counts = sorted(count for count, _ in sample.getcolors(sample.width * sample.height) or [])
    flat = sum(counts[-FLAT_COLOURS:]) > FLAT_SHARE * sum(counts)
    return picture if flat and corner == (255, 255, 255, 255) else None


def shrunk(png: str) -> str:
    """A cell's picture, in base 64. Any but an opaque chart stays as it is."""
    chart = open_chart(BytesIO(b64decode(png)))
    if not chart or chart.mode != "RGBA" or chart.getchannel("A").getextrema() != (255, 255):
        return png
    notes = PngInfo()
    notes.add_text("Software", chart.info["Software"])  # It must stay a chart.
    in_few_colours(chart.convert("RGB")).save(saved := BytesIO(), "png", pnginfo=notes)
    return b64encode(saved.getvalue()).decode()


def in_few_colours(picture: Image.Image) -> Image.Image:
    if not (counts := picture.getcolors(CHART_COLOURS)):
        return picture
    commonest = [colour for _, colour in sorted(counts, reverse=True)[:EXACT]]
    levels = [level for colour in commonest if isinstance(colour, tuple) for level in colour]
    levels += picture.quantize(256 - EXACT, Image.Quantize.FASTOCTREE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(levels)
    picture = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    # That leaves the background a shade off white, which a printer would dot with grey.
    picture.putpalette([255 if level > 250 else level for level in levels])
    return picture

"""Pictures as print needs them: opaque, no larger than a page, and in few colours."""

from io import BytesIO
from mimetypes import guess_type

from lxml import etree
from PIL import Image, ImageOps, UnidentifiedImageError

from ...errors import CourseError
from ...run.charts import in_few_colours
from ...run.files import digest

KEPT_FORMATS = {"image/jpeg": "jpg", "image/svg+xml": "svg"}
LARGEST = (2000, 2800)  # the text of an A4 page at 300 dots an inch


def printed_name(address: str) -> str:
    return f"picture-{digest(address)[:12]}.{KEPT_FORMATS.get(guess_type(address)[0] or '', 'png')}"


def _valid_svg(content: bytes) -> bytes:
    """An EPUB forbids a DOCTYPE, and a path with no outline, which is matplotlib's space."""
    svg = etree.fromstring(content, etree.XMLParser(huge_tree=True))
    for path in svg.iter("{*}path"):
        path.set("d", path.get("d", ""))
    return bytes(etree.tostring(svg))


def for_print(content: bytes, address: str) -> bytes:
    suffix = printed_name(address).rpartition(".")[2]
    try:
        if suffix == "svg":
            return _valid_svg(content)
        original = ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGBA")
    except (UnidentifiedImageError, OSError, etree.XMLSyntaxError):
        raise CourseError(f"{address[:80]} cannot be printed: save it as PNG or JPEG.") from None
    picture = Image.new("RGB", original.size, "white")
    picture.paste(original, mask=original)
    picture.thumbnail(LARGEST)
    if suffix == "png":
        picture = in_few_colours(picture)
    picture.save(saved := BytesIO(), "png" if suffix == "png" else "jpeg", quality=90)
    return saved.getvalue()

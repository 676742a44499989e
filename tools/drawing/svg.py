"""Writes SVG. Every text and attribute is escaped here, so that users' words stay words."""

from __future__ import annotations

import re
from html import escape

INK = "#26241f"
PAPER = "#f7f3e8"
FONT = "Inter, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif"

# XML has no way to write these, escaped or not.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escaped(value: object) -> str:
    return escape(_UNWRITABLE.sub("\ufffd", f"{value:.6g}" if isinstance(value, float) else str(value)))


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element around markup. `stroke_width` is written `stroke-width`, and `class_` is written `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def text(words: object, x: float, y: float, size: float, /, **attributes: object) -> str:
    return tag("text", escaped(words), x=x, y=y, font_size=size, **{"text_anchor": "middle", **attributes})


def moved(x: float, y: float, /, *children: str, **attributes: object) -> str:
    return tag("g", *children, transform=f"translate({x:g} {y:g})", **attributes)


def stroke(path: str, color: str, width: float, /, **attributes: object) -> str:
    rounded = {"stroke_linecap": "round", "stroke_linejoin": "round", **attributes}
    return tag("path", d=path, fill="none", stroke=color, stroke_width=width, **rounded)


def document(box: str, /, *children: str, **attributes: object) -> str:
    return tag("svg", *children, xmlns="http://www.w3.org/2000/svg", viewBox=box, font_family=FONT, **attributes)


def mixed(color: str, other: str, share: float) -> str:
    """A colour with a share of another stirred in."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()


def legible_on(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#ffffff"


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "\u2026"

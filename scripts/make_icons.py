"""Render the icon's other formats from its SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ICONS = Path(__file__).parents[1] / "resources" / "icons"


def main() -> None:
    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICONS / "modelacc.svg")).render(painter)
    image.save(str(ICONS / "modelacc.png"))
    for kind in ("ico", "icns"):
        Image.open(ICONS / "modelacc.png").save(ICONS / f"modelacc.{kind}")


if __name__ == "__main__":
    main()

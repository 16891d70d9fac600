"""The file that the visits upload."""

from pathlib import Path

from PIL import Image

NAME = "Slate.png"


def write(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    Image.new("RGB", (400, 300), "slategray").save(folder / NAME)

"""A column that names pictures, and where those are. Only local files are ever opened."""

import re
from pathlib import Path
from weakref import WeakKeyDictionary

import polars as pl

from modelacc_gui.data.table import Table
from modelacc_gui.errors import Command
from modelacc_gui.review.saved.handover import is_handed_over
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.panel import Analysis, Panel, button

_PICTURE = re.compile(r".+\.(png|jpe?g|gif|bmp|webp|tiff?)\s*", re.IGNORECASE)
_ELSEWHERE = re.compile(r"\s*([a-z][a-z\d+.-]+:|[\\/]{2})", re.IGNORECASE)
"""A URL or a network path. A drive's letter is too short to match."""
_USUAL_SHARE = 0.8
_CELLS_CHECKED = 50
_BY_TABLE: WeakKeyDictionary[Table, str | None] = WeakKeyDictionary()
GALLERY = Analysis(
    "gallery",
    "Pictures",
    lambda *_: Panel(),
    lambda *_: [button("Picture Folder…", Command("picture-folder"))],
)
"""Its dock shows the rows of the table."""


def picture_column(table: Table) -> str | None:
    if table not in _BY_TABLE:
        head = table.head(_CELLS_CHECKED).select(pl.col(pl.String, pl.Categorical).cast(pl.String))
        fitting = [
            column.name
            for column in head
            if sum(bool(_PICTURE.fullmatch(cell)) for cell in column.drop_nulls())
            > _USUAL_SHARE * column.count()
        ]
        _BY_TABLE[table] = next(iter(fitting), None)
    return _BY_TABLE[table]


def picture_folder(review: Review) -> str:
    path = review.data.input.source.path
    # The window starts in the folder of the program that handed its frame over.
    usual = Path.cwd() if is_handed_over(path) else Path(path).parent
    return review.settings.rows.picture_folder or str(usual)


def local_path(cell: str | None, folder: str) -> str:
    """Empty if the cell names nothing on this machine."""
    if not cell or _ELSEWHERE.match(cell):
        return ""
    path = str(Path(folder, cell.strip().replace("\\", "/")))
    return "" if re.match(r"[\\/]{2}", path) else path

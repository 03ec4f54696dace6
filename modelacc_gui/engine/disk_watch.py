"""Noticing that an input file has changed on disk."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal


class DiskWatch(QObject):
    changed = Signal(str, bool)
    """With the file's name, and whether it is still there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._paths: list[str] = []
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._file_changed)
        self._watcher.directoryChanged.connect(self._folder_changed)

    def watch(self, paths: Iterable[str]) -> None:
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._paths = [path for path in paths if Path(path).is_file()]
        if self._paths:
            self._watcher.addPaths(self._paths)

    def _file_changed(self, path: str) -> None:
        """Qt lets go of a file that is replaced or deleted, so it is taken up again."""
        exists = Path(path).exists()
        self._watcher.removePath(path)
        self._watcher.addPath(path if exists else str(Path(path).parent))
        self.changed.emit(Path(path).name, exists)

    def _folder_changed(self) -> None:
        for path in self._paths:
            if path not in self._watcher.files() and Path(path).exists():
                self._file_changed(path)

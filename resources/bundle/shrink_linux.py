"""Take out of a Linux bundle its unused libraries, its duplicates and its debugging symbols.

It needs only binutils, as PyInstaller itself does.
"""

import re
import subprocess
import sys
from pathlib import Path


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(binary: Path) -> list[str]:
    return re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", binary))


def drop_unlinked_libraries(internal: Path) -> None:
    """PyInstaller brought them for modules and plugins that were then left out."""
    libraries = [
        *internal.glob("lib*.so*"),
        *internal.glob("*.libs/*"),
        *internal.glob("PySide6/Qt/lib/*"),
    ]
    # The programs open Python's library by name.
    unlinked = {path for path in libraries if not path.name.startswith("libpython")}
    waiting = set(internal.rglob("*.so*")) - unlinked
    while waiting:
        names = needed_by(waiting.pop())
        linked = {path for path in unlinked if path.name in names}
        unlinked -= linked
        waiting |= linked
    for path in unlinked:
        path.unlink()


def share_equal_libraries(internal: Path) -> None:
    """A wheel names each library that it carries by a hash of its content."""
    first_by_name: dict[str, Path] = {}
    for library in sorted(internal.glob("*.libs/*")):
        first = first_by_name.setdefault(library.name, library)
        if first != library:
            library.unlink()
            library.symlink_to(Path("..", first.relative_to(internal)))


def strip_symbols(internal: Path) -> None:
    for library in internal.rglob("*.so*"):
        # strip would damage the libraries that a wheel has renamed.
        if not library.is_symlink() and library.parent.suffix != ".libs":
            run("strip", "--strip-unneeded", library)


def shrink(bundle: Path) -> None:
    internal = bundle / "_internal"
    drop_unlinked_libraries(internal)
    share_equal_libraries(internal)
    strip_symbols(internal)
    # Only Windows needs the two programs to differ.
    (bundle / "modelacc-gui").unlink()
    (bundle / "modelacc-gui").hardlink_to(bundle / "modelacc")


if __name__ == "__main__":
    shrink(Path(sys.argv[1]))

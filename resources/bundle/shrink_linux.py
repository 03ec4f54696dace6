"""Take out of a Linux bundle the parts of its libraries that are never read.

It needs only binutils, as PyInstaller itself does.
"""

import re
import struct
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

UNREAD_ICU_ITEM = re.compile(r"/(brkitr|curr|lang|rbnf|region|translit|unit|zone)/|\.cnv$")
"""Qt asks ICU to sort, to change case, to name time zones and to decode old character sets.
The window shows no time zone, and Python decodes its files."""
ICU_ALIGNMENT = 16
ICU_COUNT = struct.Struct("=I")
ICU_ENTRY = struct.Struct("=II")
"""Where an item's name and its content start, counted from the end of the package's header."""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def symbols_of(library: Path, which: str) -> set[str]:
    lines = run("nm", "--dynamic", "--portability", which, library).splitlines()
    return {line.split()[0] for line in lines}


def replace_library(library: Path, symbols: set[str], content: bytes, scratch: Path) -> None:
    """Write a library in which each symbol names the content. Nothing in it can be executed."""
    (scratch / "content").write_bytes(content)
    lines = [".section .rodata", f".balign {ICU_ALIGNMENT}"]
    for symbol in sorted(symbols):
        lines += [f".globl {symbol}", f"{symbol}:"]
    lines.append('.incbin "content"\n')
    (scratch / "library.s").write_text("\n".join(lines))
    assembled = scratch / "library.o"
    run("as", "--noexecstack", "-I", scratch, "-o", assembled, scratch / "library.s")
    run("ld", "-shared", "-soname", library.name, "-o", library, assembled)


def unpack_icu(package: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The header and the items of a package in ICU's common data format."""
    (header_size,) = struct.unpack_from("=H", package)
    header = package[:header_size]
    if b"CmnD" not in header:
        raise ValueError("ICU's data is not in the common data format")
    body = package[header_size:]
    (count,) = ICU_COUNT.unpack_from(body)
    entries = ICU_ENTRY.iter_unpack(body[ICU_COUNT.size : ICU_COUNT.size + count * ICU_ENTRY.size])
    items = {}
    for (name_start, start), (_, end) in pairwise([*entries, (0, len(body))]):
        name = body[name_start : body.index(0, name_start)].decode()
        items[name] = body[start:end]
    return header, items


def pack_icu(header: bytes, items: dict[str, bytes]) -> bytes:
    """The items come padded and sorted, as they were unpacked."""
    names = "".join(f"{name}\0" for name in items).encode()
    name_start = ICU_COUNT.size + len(items) * ICU_ENTRY.size
    names += bytes(-(name_start + len(names)) % ICU_ALIGNMENT)
    start = name_start + len(names)
    entries = []
    for name, content in items.items():
        entries.append(ICU_ENTRY.pack(name_start, start))
        name_start += len(name) + 1
        start += len(content)
    return b"".join([header, ICU_COUNT.pack(len(items)), *entries, names, *items.values()])


def trim_icu(internal: Path, scratch: Path) -> None:
    (library,) = internal.glob("PySide6/Qt/lib/libicudata.so*")
    run("objcopy", "--output-target=binary", "--only-section=.rodata", library, scratch / "icu")
    header, items = unpack_icu((scratch / "icu").read_bytes())
    kept = {name: items[name] for name in items if not UNREAD_ICU_ITEM.search(name)}
    replace_library(library, symbols_of(library, "--defined-only"), pack_icu(header, kept), scratch)


def hollow_scipys_blas(internal: Path, scratch: Path) -> None:
    """scipy.special links to OpenBLAS, but none of the functions that we use calls it."""
    (library,) = internal.glob("scipy.libs/libscipy_openblas*")
    linked = set()
    for module in internal.glob("scipy/**/*.so"):
        linked |= symbols_of(module, "--undefined-only")
    replace_library(library, linked & symbols_of(library, "--defined-only"), b"\0", scratch)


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
    with tempfile.TemporaryDirectory() as scratch:
        trim_icu(internal, Path(scratch))
        hollow_scipys_blas(internal, Path(scratch))
    drop_unlinked_libraries(internal)
    share_equal_libraries(internal)
    strip_symbols(internal)
    # Only Windows needs the two programs to differ.
    (bundle / "modelacc-gui").unlink()
    (bundle / "modelacc-gui").hardlink_to(bundle / "modelacc")


if __name__ == "__main__":
    shrink(Path(sys.argv[1]))

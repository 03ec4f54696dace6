# PyInstaller's recipe: two programs, the window and the command line, that share one folder.
import re
import runpy
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from modelacc_gui.licences import BUNDLED_NOTICES, required_packages

HERE = Path(SPECPATH)
RESOURCES = HERE.parent
PACKAGE = "modelacc_gui/resources"
REQUIRED = {package.name for package in required_packages()}
# Our libraries import many others if they can, and a developer's environment may hold them.
NOT_REQUIRED = [
    module
    for module, owners in packages_distributions().items()
    if REQUIRED.isdisjoint(owners) and module not in sys.stdlib_module_names
]
NEVER_IMPORTED = [
    *("modelacc_gui.api", "narwhals", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtDBus"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft"),
    *("numpy.f2py.tests", "pyqtgraph.examples", "pyqtgraph.flowchart", "readline", "curses"),
    *("pydoc_data", "ssl", "_ssl", "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"),
    *("tkinter", "sqlite3"),
]
NEVER_LOADED = re.compile(
    r"Qt6?(Qml|Quick|Pdf|VirtualKeyboard|Network|EglFS|EglFs)|opengl32sw"
    r"|/translations/|/plugins/(tls|networkinformation|egldeviceintegrations|generic)/"
    r"|libq(vnc|linuxfb|eglfs|minimalegl|vkkhrdisplay|pdf|tvirtualkeyboardplugin|gtk3)"
    r"|mpl-data/(sample_data|images|fonts/(afm|pdfcorefonts|ttf/(STIX|cm|DejaVuSerif|DejaVuSansMono)))"
)

analysis = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(RESOURCES.parent)],
    # The package is mapped from outside its parent, which PyInstaller cannot follow.
    datas=[
        (str(RESOURCES / "__init__.py"), PACKAGE),
        (str(RESOURCES / "*.html"), PACKAGE),
        (str(RESOURCES / "*.typ"), PACKAGE),
        (str(RESOURCES / "fonts"), f"{PACKAGE}/fonts"),
        (str(RESOURCES / "icons"), f"{PACKAGE}/icons"),
        (str(RESOURCES / "samples"), f"{PACKAGE}/samples"),
    ],
    hiddenimports=["matplotlib.backends.backend_svg", "matplotlib.backends.backend_pdf"],
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
    excludes=[*NOT_REQUIRED, *NEVER_IMPORTED],
)


def loaded(files):
    return [entry for entry in files if not NEVER_LOADED.search(Path(entry[0]).as_posix())]


def collected_sources(contents):
    """Where each module and file came from, by its name in the bundle."""
    files = [*analysis.binaries, *analysis.datas]
    kept = [entry for entry in files if entry[2] != "SYMLINK" and (contents / entry[0]).exists()]
    return {
        name: Path(source)
        for name, source, _ in (*analysis.pure, *analysis.scripts, *kept)
        # A namespace package has no file, and the archive holds parts of Python's own library.
        if source != "-" and name != "base_library.zip"
    }


archive = PYZ(analysis.pure)
icon = {"win32": "modelacc.ico", "darwin": "modelacc.icns"}.get(sys.platform)
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=has_console,
        icon=icon and str(RESOURCES / "icons" / icon),
    )
    for name, has_console in (("modelacc", True), ("modelacc-gui", False))
]
folder = COLLECT(*programs, loaded(analysis.binaries), loaded(analysis.datas), name="ModelAcc")
if sys.platform == "linux":
    subprocess.run([sys.executable, HERE / "shrink_linux.py", folder.name], check=True)
contents = Path(folder.name) / "_internal"
notices = runpy.run_path(str(HERE / "notices.py"))["notices_of"](collected_sources(contents))
for place in (Path(folder.name), contents / PACKAGE):
    (place / BUNDLED_NOTICES).write_text(notices, "utf-8")
# A library's next release may need something that is left out, which must fail the build.
trial = [Path(folder.name) / "modelacc", "rank", RESOURCES / "samples" / "benchmark_scores.csv"]
subprocess.run([*trial, "-o", Path(workpath) / "trial.pdf"], check=True)
if sys.platform == "darwin":
    review_type = {
        "CFBundleTypeName": "ModelAcc review",
        "CFBundleTypeExtensions": ["modelacc"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        [(f"{PACKAGE}/{BUNDLED_NOTICES}", str(contents / PACKAGE / BUNDLED_NOTICES), "DATA")],
        name="ModelAcc.app",
        icon=str(RESOURCES / "icons" / icon),
        info_plist={"CFBundleExecutable": "modelacc-gui", "CFBundleDocumentTypes": [review_type]},
    )

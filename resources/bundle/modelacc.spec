# PyInstaller's recipe: two programs, the window and the command line, that share one folder.
import sys
from pathlib import Path

HERE = Path(SPECPATH)
RESOURCES = HERE.parent
PACKAGE = "modelacc_gui/resources"

analysis = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(RESOURCES.parent)],
    # The package is mapped from outside its parent, which PyInstaller cannot follow.
    datas=[
        (str(RESOURCES / "__init__.py"), PACKAGE),
        (str(RESOURCES / "*.html"), PACKAGE),
        (str(RESOURCES / "icons"), f"{PACKAGE}/icons"),
        (str(RESOURCES / "samples"), f"{PACKAGE}/samples"),
    ],
    hiddenimports=["matplotlib.backends.backend_svg", "matplotlib.backends.backend_pdf"],
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
    # Optional companions of our libraries, which a developer's environment may hold.
    excludes=["pandas", "pyarrow", "sklearn", "statsmodels", "tkinter", "pytest", "hypothesis", "mypy"],
)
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
    for name, has_console in (("modelacc-gui", False), ("modelacc", True))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="ModelAcc")

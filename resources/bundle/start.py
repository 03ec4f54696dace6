"""The bundle's entry point. Both of its programs run this, and their names tell them apart."""

import sys
from pathlib import Path
from types import ModuleType

from modelacc_gui import app, cli


def stand_in_for_opengl() -> None:
    """pyqtgraph imports these modules, which the bundle leaves out since no plot uses OpenGL."""
    for name in ("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"):
        sys.modules[name] = ModuleType(name)
    sys.modules["PySide6.QtOpenGLWidgets"].QOpenGLWidget = type("QOpenGLWidget", (), {})


if Path(sys.executable).stem.endswith("-gui"):
    stand_in_for_opengl()
    app.main()
else:
    cli.main()

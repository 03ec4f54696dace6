"""The bundle's entry point. Both of its programs run this, and their names tell them apart."""

import sys
from pathlib import Path

from modelacc_gui import app, cli

(app.main if Path(sys.executable).stem.endswith("-gui") else cli.main)()

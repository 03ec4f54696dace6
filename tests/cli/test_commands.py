import json
from threading import Thread

import pytest
from click.testing import CliRunner

from modelacc_gui.cli import commands


class AtOnce(Thread):
    def start(self):
        self.run()


@pytest.mark.parametrize(("fewest", "imported"), [(4, ["scipy.special"]), (5, [])])
def test_only_a_long_sort_has_scipy_imported_beside_it(write, monkeypatch, fewest, imported):
    begun = []
    monkeypatch.setattr(commands, "_ROWS_OF_A_LONG_SORT", fewest)
    monkeypatch.setattr(commands, "import_module", begun.append)
    monkeypatch.setattr(commands, "Thread", AtOnce)
    path = write("y_true,y_prob\n1,0.9\n0,0.2\n1,0.4\n0,0.5\n")
    run = CliRunner().invoke(commands.app, ["report", str(path), "--format", "json"])
    assert json.loads(run.stdout)["models"][0]["roc_auc"] == 0.75
    assert begun == imported

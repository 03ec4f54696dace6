import numpy as np
import polars as pl
import pytest

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage

SPEED = np.linspace(5, 25, 60)
CARS = pl.DataFrame(
    {"speed": SPEED, "make": ["a", "b"] * 30, "distance": SPEED**2 / 5 + np.sin(SPEED * 9)}
)


@pytest.fixture
def asked_for_a_table(app):
    app.click("Explore the Lab")
    app.choose("Truth", "From a table of yours")
    app.click("Open a Table…", app.dock("lab_fits"))
    return app


def test_the_lab_fits_any_table_of_numbers(asked_for_a_table, write):
    asked_for_a_table.pick_file(write(CARS))
    plot = asked_for_a_table.dock("lab_fits").panel.plots[0]
    assert (plot.x.label, plot.y.label) == ("speed", "distance")


def test_its_table_is_saved_with_the_review(asked_for_a_table, write, tmp_path):
    app = asked_for_a_table
    app.pick_file(write(CARS))
    app.choose("x", "distance")
    app.choose("y", "speed")
    app.save_as(tmp_path / "lab.modelacc")
    saved = storage.restore(Asker(), storage.read_document(tmp_path / "lab.modelacc"))
    assert (saved.numbers.roles.columns, saved.settings.lab.y) == (("speed", "distance"), "speed")


def test_one_column_of_numbers_is_refused(asked_for_a_table, write):
    asked_for_a_table.pick_file(write(CARS.drop("speed")))
    assert "two columns of numbers" in asked_for_a_table.dialog().text()

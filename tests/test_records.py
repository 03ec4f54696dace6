import pytest

from modelacc_gui.data.roles import DatasetRoles
from modelacc_gui.records import replace, with_fields
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.settings import ChooseSettings
from modelacc_gui.review.state.steps import Step
from modelacc_gui.views.marks import Axis


def test_fields_are_set_by_their_names():
    roles = with_fields(DatasetRoles(dataset="data"), {"model_column": "method"})
    assert roles == DatasetRoles(dataset="data", model_column="method")


def test_a_copy_is_settled_as_a_new_record_is():
    assert type(replace(Axis("x", 0, 1), high=2).high) is float


def test_an_abstract_record_cannot_be_made():
    with pytest.raises(TypeError, match="abstract"):
        Step()


def test_a_change_is_a_key_whatever_it_sets():
    changes = [ChooseSettings.complexities.to({"a": size}) for size in (1.0, 1.0, 2.0)]
    assert len({*changes, Change()}) == 3

import pytest

from modelacc_gui.metrics.metric import Metric, MetricFamily

FAMILY = MetricFamily(Metric(key="hits_{}", label="Hits@{}", meaning="In the top {}.", span=(0, 9)))


def test_a_family_fills_its_number_into_every_text():
    expected = Metric(key="hits_12", label="Hits@12", meaning="In the top 12.", span=(0, 9))
    assert FAMILY.member("hits_12") == expected


@pytest.mark.parametrize("key", ["hits_0", "hits_03", "hits_", "hits_3x", "hits_1234567890"])
def test_a_family_has_no_member_without_a_plain_number(key):
    assert FAMILY.member(key) is None

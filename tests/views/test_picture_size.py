import math

import pytest

from modelacc_gui.errors import InputError
from modelacc_gui.views.picture_size import PictureSize


@pytest.mark.parametrize(
    ("size", "message"),
    [
        ({"width": 1001}, "width"),
        ({"width": math.nan}, "width"),
        ({"height": 0}, "height"),
        ({"dots_per_inch": 3}, "resolution"),
        ({"width": 508, "height": 254, "dots_per_inch": 1000}, "200 megapixels"),
    ],
)
def test_a_size_that_cannot_be_drawn_is_refused(size, message):
    with pytest.raises(InputError, match=message):
        PictureSize(**size)

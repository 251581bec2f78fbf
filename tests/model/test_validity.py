import math

import pytest

from starnav.errors import StarnavError
from starnav.model import Hazard, Label, Place, Ship, Star, checked


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (Star(id="a", name="Aster", x=math.nan, y=0), "Star Aster is not valid: x holds no finite number."),
        (Star(id="a", x=0, y=2e6), "y must be a number <= 1,000,000."),
        (Star(id="", x=0, y=0), "id must be text that is not empty."),
        (Star(id="a", x=0, y=0, zone="blue"), "zone must be one of “”, “amber”, “red”."),
        (Star(id="a", x=0, y=0, tags=("a", 1)), "tags[1] must be text."),
        (Ship(range=0), "range must be a number > 0."),
        (Ship(drive="fast"), "drive must be a whole number >= 0 and <= 6."),
        (Ship(place=Place(z=math.inf)), "place.z holds no finite number."),
        (Label(id="a", x=0, y=0, color="red"), "color must be text that matches ^(#[0-9a-fA-F]{6})?$."),
        (Hazard(id="a", polygons=((((0, 0),),),)), "polygons[0][0] must be a list of at least 4."),
    ],
)
def test_an_error_names_the_field_and_its_limit(value, reason):
    with pytest.raises(StarnavError) as caught:
        checked(value)
    assert str(caught.value).endswith(reason)

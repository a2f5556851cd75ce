import pickle

import pytest

from rearguard.alphastrike import Unit
from rearguard.model import trusted

COPIES = {
    "trusted": trusted,
    "checked": lambda unit, **changes: unit.changed(**changes),
    "shallow": lambda unit, **changes: unit.model_copy(update=changes),
    "deep": lambda unit, **changes: unit.model_copy(update=changes, deep=True),
    "pickled": lambda unit, **changes: trusted(pickle.loads(pickle.dumps(unit)), **changes),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_changed_copy_works_out_its_own_condition(copy):
    card = {"name": "A", "move": 8, "armor": 5, "structure": 4, "damage": "2/2/1"}
    unit, fresh = Unit(**card), Unit(**card, hits=[3])
    assert unit.condition.armor == 5
    hit = copy(unit, hits=(3,))
    assert (hit.condition.armor, unit.condition.armor) == (2, 5)
    assert (hit, hash(hit), vars(hit), hit.written()) == (fresh, hash(fresh), vars(fresh), fresh.written())

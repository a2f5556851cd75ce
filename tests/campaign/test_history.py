import random

from rearguard.battle.history import History


def test_histories_that_branch_anywhere_never_change_each_other():
    dice, made = random.Random(1), [(History(), [])]
    for _ in range(300):
        history, expected = made[-1] if dice.random() < 0.7 else dice.choice(made)
        if dice.random() < 0.15:
            count = dice.randint(0, len(expected))
            made.append((history.first(count), expected[:count]))
        else:
            value = dice.randrange(3)
            made.append((history.then(value), [*expected, value]))
    for history, expected in made:
        assert (history.last(None), history.last(2), history.last(0)) == (expected, expected[-2:], [])
        assert (len(history), list(reversed(history))) == (len(expected), expected[::-1])
        assert history.newest == (expected[-1] if expected else None)

import pytest


@pytest.fixture(scope="session")
def compiled():
    """For tests that plan so many routes that plain Python would only slow them."""
    from rearguard.alphastrike.movement.warm_up import warm_up

    warm_up()

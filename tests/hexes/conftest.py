import pytest

from rearguard.geometry import hexfield, hexfield_kernels


@pytest.fixture(params=["interpreted", "compiled"])
def either_way(request, monkeypatch):
    """Runs a test on the kernels as plain Python, and again as numba compiles them."""
    kernels = hexfield.KERNELS.compiled() if request.param == "compiled" else hexfield_kernels
    monkeypatch.setattr(hexfield.KERNELS, "expecting", lambda steps: kernels)
    return request.param

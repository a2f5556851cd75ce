import pytest

from rearguard.geometry import hexfield, hexfield_kernels, hexturn_kernels, hexturns


@pytest.fixture(params=["interpreted", "compiled"])
def either_way(request, monkeypatch):
    """Runs a test on the kernels as plain Python, and again as numba compiles them."""
    for kernels, plain in [(hexfield.KERNELS, hexfield_kernels), (hexturns.KERNELS, hexturn_kernels)]:
        chosen = kernels.compiled() if request.param == "compiled" else plain
        monkeypatch.setattr(kernels, "expecting", lambda steps, chosen=chosen: chosen)
    return request.param

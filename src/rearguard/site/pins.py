"""Lists the files that the site is made from, each with its SHA-256."""

from typing import Literal, NamedTuple

PYODIDE_VERSION = "314.0.8"
PYTHON_VERSION = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
PYODIDE_DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"

_FOR_BROWSER = f"cp314-cp314-{PLATFORM}.whl"
# These wheels are taken for their pure-Python half, which has no wheel of its own.
_FOR_LINUX = "cp314-cp314-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl"


class Pin(NamedTuple):
    file: str
    sha256: str
    source: Literal["PyPI", "npm", "Pyodide's distribution"] = "PyPI"

    @property
    def name(self) -> str:
        return self.file.split("-")[0]

    @property
    def version(self) -> str:
        return self.file.removesuffix(".tgz").split("-")[1]


RUNTIME = Pin(
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm",
)
WHEELS = (
    Pin(
        "annotated_types-0.9.0-py3-none-any.whl",
        "aaec44242fa1ca64010f6ee8b9f5c19108ad9d0ffed1bdf51a6676c639261ed0",
    ),
    Pin(
        "et_xmlfile-2.0.0-py3-none-any.whl",
        "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa",
    ),
    Pin("jinja2-3.1.6-py3-none-any.whl", "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67"),
    Pin(f"markupsafe-3.0.4-{_FOR_LINUX}", "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300"),
    Pin(f"numpy-2.6.0-{_FOR_BROWSER}", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Pin(
        "openpyxl-3.1.5-py2.py3-none-any.whl",
        "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2",
    ),
    Pin(
        "pydantic-2.14.4-py3-none-any.whl", "653a2ad9f6d8858529c77c72717d0ea991d6c6837fe683246b2f4b2bbfc3fadc"
    ),
    Pin(
        f"pydantic_core-2.50.5-{_FOR_BROWSER}",
        "b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1",
    ),
    Pin(f"pyyaml-6.0.5-{_FOR_LINUX}", "33a42822785818bfb7622680a044ac602ff6552c4fd42b126d6ffeee0829e041"),
    Pin("rich-15.0.0-py3-none-any.whl", "33bd4ef74232fb73fe9279a257718407f169c09b78a87ad3d296f548e27de0bb"),
    Pin("segno-1.6.6-py3-none-any.whl", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7"),
    Pin(
        "typing_extensions-4.16.0-py3-none-any.whl",
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    ),
    Pin(
        "typing_inspection-0.4.5-py3-none-any.whl",
        "bc210535442b39e1bf2805e0c7a17dfd6a4ace760c84c7f7d16245d23a6b1c39",
    ),
    # The name and hash are those in Pyodide's lock file.
    Pin(
        f"shapely-2.1.2-{_FOR_BROWSER}",
        "0c2dec4d6d251e53007db02416d0163e272a161dbb9248d31a841032098e75a3",
        "Pyodide's distribution",
    ),
)

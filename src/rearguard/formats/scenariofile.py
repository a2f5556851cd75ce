"""The scenario file."""

from rearguard.formats.document import Document
from rearguard.formats.source import Draft


def read(document: Document) -> Draft:
    return Draft(document.root, [], document.problems, document.locate)

"""A list that never changes, to which one more entry costs the same however many there are."""

from collections.abc import Iterator
from typing import Generic, TypeVar

Value = TypeVar("Value")


class History(Generic[Value]):
    """A history is the start of a list that it shares with those that came before and after it.

    A linked list would do as well, but Python in a browser crashes when it frees a long one.
    """

    __slots__ = ("_length", "_shared")

    def __init__(self, shared: list[Value] | None = None, length: int = 0) -> None:
        self._shared, self._length = shared or [], length

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[Value]:
        return map(self._shared.__getitem__, reversed(range(self._length)))

    @property
    def newest(self) -> Value | None:
        return self._shared[self._length - 1] if self._length else None

    def last(self, count: int | None) -> list[Value]:
        """Returns the last so many entries, or with None all of them, oldest first."""
        return self._shared[0 if count is None else max(self._length - count, 0) : self._length]

    def first(self, count: int) -> "History[Value]":
        return History(self._shared, count)

    def then(self, value: Value) -> "History[Value]":
        shared, length = self._shared, self._length
        if length and len(shared) == length:
            shared.append(value)
        # Another history has gone on from this one, before an undo or in another thread, or it is empty.
        if not length or shared[length] is not value:
            shared = [*shared[:length], value]
        return History(shared, length + 1)

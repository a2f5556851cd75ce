"""Answers about a position, kept so that drawing a page again plans no route again."""

import secrets
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar, TypeVarTuple

from rearguard.model import Position

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

_ANSWERS_KEPT = 24


class InWorker(Protocol):
    """Runs a heavy job wherever the host has room for it. The job and its arguments must pickle."""

    def __call__(self, job: Callable[[*Arguments], Answer], /, *arguments: *Arguments) -> Answer: ...


def in_place(job: Callable[[*Arguments], Answer], /, *arguments: *Arguments) -> Answer:
    return job(*arguments)


class Memo:
    """Marking a card leaves the position as it is, and so keeps these answers."""

    def __init__(self, scenario: Position, in_worker: InWorker = in_place) -> None:
        self.scenario, self._in_worker = scenario, in_worker
        self.token = secrets.token_hex(4)
        """It is part of the address of a slow answer, which is therefore asked for once for each position."""
        self._answers: deque[tuple[Hashable, Any]] = deque(maxlen=_ANSWERS_KEPT)

    def ask(self, question: Callable[..., Answer], *details: Hashable) -> Answer:
        """Returns `question(scenario, *details)`."""
        return self._answer(in_place, question, details)

    def ask_in_worker(self, question: Callable[..., Answer], *details: Hashable) -> Answer:
        return self._answer(self._in_worker, question, details)

    def keep(self, answer: Answer, question: Callable[..., Answer], *details: Hashable) -> None:
        self._answers.append(((question, details), answer))

    def _answer(
        self, run: InWorker, question: Callable[..., Answer], details: tuple[Hashable, ...]
    ) -> Answer:
        answer: Answer
        for asked, answer in self._answers.copy():
            if asked == (question, details):
                return answer
        answer = run(question, self.scenario, *details)
        self.keep(answer, question, *details)
        return answer

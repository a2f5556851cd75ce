"""How the app says no: as JSON to a program, and as a page to a player."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from rearguard.app.routing import Reply
from rearguard.app.templating import templates
from rearguard.campaign import AlreadyRecorded
from rearguard.errors import InputError, Problem, Stale, printable
from rearguard.model import problems_in
from rearguard.store import NotFound, StoreError
from rearguard.views.data import Json

_STATUSES = {NotFound: 404, Stale: 409, AlreadyRecorded: 409, StoreError: 507}


class Refused(InputError):
    """A refusal with a `status` of its own, and perhaps `more` keys for its JSON."""

    def __init__(self, status: int, problems: str | Iterable[Problem], **more: object) -> None:
        super().__init__(problems)
        self.status, self.more = status, more


def ask_first(question: str, *, missing: str | None = None, **if_agreed: object) -> Refused:
    """Gives the refusal that makes a page ask `question`, and on a yes try again with more keys.

    On a no, an upload waits for the file that is `missing`, if one is.
    """
    return Refused(409, [Problem(question, missing=missing)], question=question, if_agreed=if_agreed)


class Fault(BaseModel):
    text: str = Field(description="The place and the cause, as the command line prints them.")
    cause: str
    path: list[str | int] = Field(description="The keys and list indexes that lead to it.")
    missing: str | None = Field(description="A file that the upload names. Send it along, and try again.")


class Refusal(BaseModel):
    problems: list[Fault]
    reasons: list[Json] | None = Field(default=None, description="Only for an illegal move.")
    verdict: Json | None = Field(default=None, description="For an illegal move: as `rearguard check`.")
    question: str | None = Field(default=None, description="What the player must agree to first.")
    if_agreed: Json | None = Field(default=None, description="Add these keys to the body, and send it again.")


def refusal(path: str, error: InputError | ValidationError) -> Reply:
    """Gives the answer to a request for `path` that has raised `error`."""
    if isinstance(error, ValidationError):
        error = InputError(problems_in(error))
    if not isinstance(error, Refused):
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
        error = Refused(status, error.problems)
    faults = [_fault(problem) for problem in error.problems]
    if path.startswith("/api/"):
        answer = Refusal.model_validate({"problems": faults, **error.more})
        return Reply(answer.model_dump_json(exclude_unset=True), "application/json", status=error.status)
    template = "stranger.html" if error.status in (401, 403) else "refused.html"
    return Reply(
        templates().get_template(template).render(faults=faults, status=error.status, stamp=""),
        status=error.status,
    )


def _fault(problem: Problem) -> Fault:
    # Where the host keeps its files is no business of a phone's.
    if problem.file and Path(problem.file).is_absolute():
        problem = replace(problem, file=Path(problem.file).name)
    return Fault(
        text=str(problem),
        cause=printable(problem.cause),
        path=[key if isinstance(key, int) else printable(key) for key in problem.path],
        missing=problem.missing and printable(problem.missing),
    )

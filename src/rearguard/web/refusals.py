"""How the app says no: as JSON to a program, and as a page to a player."""

from collections.abc import Iterable, Mapping

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from rearguard.campaign import AlreadyRecorded, IllegalMove
from rearguard.errors import InputError, Problem, printable
from rearguard.store import NotFound, Stale, StoreError
from rearguard.views.alphastrike.rulings import verdict_json
from rearguard.views.data import Json, reasons_json
from rearguard.web.templating import TEMPLATES

_STATUSES = {NotFound: 404, Stale: 409, IllegalMove: 409, AlreadyRecorded: 409, StoreError: 507}


class Fault(BaseModel):
    text: str = Field(description="The place and the cause, as the command line prints them.")
    cause: str
    path: list[str | int] = Field(description="The keys and list indexes that lead to it.")
    missing: str | None = Field(description="A file that the upload names. Send it along, and try again.")


class Refusal(BaseModel):
    problems: list[Fault]
    reasons: list[Json] | None = Field(default=None, description="Only for an illegal move.")
    verdict: Json | None = Field(default=None, description="For an illegal move: as `rearguard check`.")


def refusal(
    request: Request,
    status: int,
    problems: str | Iterable[Problem],
    headers: Mapping[str, str] | None = None,
    **more: object,
) -> Response:
    faults = [
        Fault(
            text=str(problem),
            cause=printable(problem.cause),
            path=[key if isinstance(key, int) else printable(key) for key in problem.path],
            missing=problem.missing and printable(problem.missing),
        )
        for problem in InputError(problems).problems
    ]
    if request.scope["path"].startswith("/api/"):
        answer = Refusal.model_validate({"problems": faults, **more})
        return JSONResponse(answer.model_dump(exclude_unset=True), status, headers)
    page = TEMPLATES.get_template("refused.html").render(faults=faults, stranger=status in (401, 403))
    return HTMLResponse(page, status, headers)


async def bad_input(request: Request, error: InputError) -> Response:
    status = _STATUSES.get(type(error), 422)
    if isinstance(error, IllegalMove):
        verdict = error.verdict and verdict_json(error.verdict)
        return refusal(request, status, error.problems, reasons=reasons_json(error.reasons), verdict=verdict)
    return refusal(request, status, error.problems)


async def bad_request(request: Request, error: RequestValidationError) -> Response:
    problems = [Problem(f"{found['msg']}.", tuple(found["loc"][1:])) for found in error.errors()]
    return refusal(request, 422, problems)


async def bad_http(request: Request, error: HTTPException) -> Response:
    cause = "There is nothing at this address." if error.status_code == 404 else error.detail
    return refusal(request, error.status_code, cause, error.headers)

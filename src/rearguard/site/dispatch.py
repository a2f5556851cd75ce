"""Finds the route for a request, checks its parameters and calls it, as FastAPI does for the server."""

import inspect
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, get_args, get_origin
from urllib.parse import parse_qs, unquote

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from rearguard.app import receipts
from rearguard.app.refusals import Refused, refusal
from rearguard.app.routing import Files, Key, Reply, Route
from rearguard.app.service import Service
from rearguard.errors import InputError, Problem
from rearguard.model import problems_in


@dataclass(frozen=True)
class Request:
    method: str
    address: str
    """Holds the path and the query, as in '/battles/4f2a?tab=cards'."""
    key: Key = None
    body: str | None = None
    files: Files = field(default_factory=dict)

    @property
    def path(self) -> str:
        return unquote(self.address.partition("?")[0])

    @property
    def query(self) -> dict[str, list[str]]:
        return parse_qs(self.address.partition("?")[2], keep_blank_values=True)


def path_pattern(path: str) -> str:
    """Turns '/battles/{id}' into a regular expression that Python and JavaScript both read."""
    return "([^/]+)".join(part.replace(".", r"\.") for part in re.split(r"\{\w+\}", path))


def answer(service: Service, routes: Iterable[Route], request: Request) -> Reply:
    try:
        route, in_path = _find(routes, request)
        result = receipts.call(route, _arguments(service, route, in_path, request))
    except (InputError, ValidationError) as error:
        return refusal(request.path, error)
    if isinstance(result, Reply):
        return result
    return Reply(
        "" if route.status == 204 else to_json(result).decode(), "application/json", {}, route.status
    )


def _find(routes: Iterable[Route], request: Request) -> tuple[Route, dict[str, str]]:
    path = request.path
    for route in routes:
        # Most routes are ruled out without compiling their pattern, which a start has no time for.
        alike = route.method == request.method and route.path.count("/") == path.count("/")
        if alike and (found := re.fullmatch(path_pattern(route.path), path)):
            return route, dict(zip(re.findall(r"\{(\w+)\}", route.path), found.groups(), strict=True))
    raise Refused(404, "There is nothing at this address.")


def _arguments(
    service: Service, route: Route, in_path: Mapping[str, str], request: Request
) -> dict[str, Any]:
    query = request.query
    last_values = {name: values[-1] for name, values in query.items()}
    unchecked = {"service": service, "key": request.key, "files": request.files, "query": last_values}
    arguments: dict[str, Any] = {}
    problems: list[Problem] = []
    for name, parameter in inspect.signature(route.function).parameters.items():
        if name in unchecked:
            arguments[name] = unchecked[name]
            continue
        value: object
        if name == "body":
            value = _parsed(request.body)
        elif name in in_path:
            value = in_path[name]
        elif name in query:
            value = query[name] if _is_list(parameter.annotation) else last_values[name]
        else:
            if parameter.default is parameter.empty:
                problems.append(Problem("This is missing.", (name,)))
            continue
        try:
            arguments[name] = _adapter(route.function, name).validate_python(value)
        except ValidationError as error:
            problems += [one if name == "body" else one.under(name) for one in problems_in(error)]
    if problems:
        raise InputError(problems)
    return arguments


def _parsed(body: str | None) -> object:
    try:
        return json.loads(body or "")
    except (ValueError, RecursionError):
        raise InputError("The request's body is not JSON.") from None


def _is_list(annotation: object) -> bool:
    return get_origin(annotation) is list or any(map(_is_list, get_args(annotation)))


@cache
def _adapter(function: Any, name: str) -> TypeAdapter[Any]:
    return TypeAdapter(inspect.signature(function).parameters[name].annotation)

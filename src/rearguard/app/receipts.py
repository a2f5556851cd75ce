"""Keeps a receipt for each refused write, so that a tap which was said not to count never counts later.

A tap may be on its way twice, from two tabs or after a lost answer. The store counts it once if it is taken.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rearguard.app.refusals import Refused, refusal
from rearguard.app.routing import Reply, Route
from rearguard.errors import InputError
from rearguard.store import StoreError


def call(route: Route, arguments: Mapping[str, Any]) -> object:
    """Calls a route, unless it has refused the same request under the same key: then it refuses again.

    A host must not run two requests with one key at the same time.
    """
    if not (key := arguments.get("key")):
        return route.function(**arguments)
    store, purpose = arguments["service"].battles, f"refusal {_fingerprint(route, arguments)}"
    if earlier := store.receipt(purpose, key):
        return Reply(earlier["text"], "application/json", status=earlier["status"])
    try:
        return route.function(**arguments)
    except InputError as error:
        if _is_final(error):
            reply = refusal(route.path, error)
            # The cause of the refusal matters more to a player than that the disk is full too.
            with suppress(StoreError):
                store.once(purpose, key, lambda: {"text": reply.text, "status": reply.status})
        raise


def _fingerprint(route: Route, arguments: Mapping[str, Any]) -> str:
    """Tells requests apart, so that one which has been put right may be sent with its old key."""
    sent = {name: value for name, value in arguments.items() if name != "service"}
    return hashlib.sha256(ascii((route.method, route.path, sorted(sent.items()))).encode()).hexdigest()


def _is_final(error: InputError) -> bool:
    """A question has yet to be answered, and a full disk may be emptied."""
    is_question = isinstance(error, Refused) and "question" in error.more
    return not (is_question or isinstance(error, StoreError))

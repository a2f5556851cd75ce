"""What goes when an event is taken back, and whether the rest still makes sense without it."""

from rearguard.battle.log import Log, LogLine, handler_of
from rearguard.errors import InputError


def without(log: Log, number: int) -> tuple[Log, list[LogLine]]:
    """Returns the log without event `number`, and all the lines that go, oldest first.

    An event takes with it those that it called for, as a hit does its rolls. A roll alone can be taken back
    and made again during its turn. Once that is over it cannot, so its hit goes too.
    """
    first = _line(log, number)
    while first.answers and first.turn < log.state.turn:
        first = _line(log, first.answers)
    rest, (_, *later) = log.split(first.number)
    gone, refusal = [first], f"Event {number} cannot be undone"
    for line in later:
        try:
            if _is_called_for(rest, line):
                rest = _confirmed(rest, line)
            else:
                gone.append(line)
        except InputError as error:
            cause = f"{refusal}, as event {line.number} would no longer make sense. {error}"
            raise InputError(cause) from None
    if later:
        try:
            rest.state.check()
        except InputError as error:
            raise InputError(f"{refusal}: {error}") from None
    return rest, gone


def _line(log: Log, number: int) -> LogLine:
    for line in reversed(log.lines):
        if line.number == number:
            return line
    raise InputError(f"There is no event {number} to undo.")


def _is_called_for(log: Log, line: LogLine) -> bool:
    """Says whether the event that called for this one, if any did, still calls for it."""
    handler = handler_of(log.state, line.event)
    return not line.answers or line.answers == handler.answers(log.state, line.event)


def _confirmed(log: Log, line: LogLine) -> Log:
    handler = handler_of(log.state, line.event)
    handler.permit(log.state, line.event)
    handler.confirm(log.state, line.event, line.entry.outcome)
    return log.then(line.number, line.entry)

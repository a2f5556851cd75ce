"""Simulates a battle, through the HTTP API and in a frame on the Battle tab."""

from pydantic import Field, JsonValue

from rearguard.alphastrike.game import GAME
from rearguard.app.alphastrike.view_state import CardScreen
from rearguard.app.bodies import Question
from rearguard.app.routing import Query, Reply, Router, download
from rearguard.app.service import Service
from rearguard.errors import InputError
from rearguard.views.data import Json

router = Router("/api", "Alpha Strike")
pages = Router()

MOST_GAMES = 10_000
"""One request plays no more in all its runs, so that it ends within the time that a server gives a job."""

# In a browser a tap waits for the slice that is under way. A server plays it in another process.
_SECONDS_A_SLICE = {"site": 0.08, "server": 0.3}


class SimulateQuestion(Question):
    games: int = Field(default=1000, description="With Forced Withdrawal, and as many without.")
    seed: int = 0
    vary: dict[str, list[JsonValue]] = Field(default={}, examples=[{"targets": ["fighting", "finish"]}])
    repairs: str = Field(default="aces", description="The repair prices: aces or hot-spots.")

    def answer(self) -> Json:
        from rearguard.simulating import run, study_of

        study = study_of(self.position(GAME), self.games, self.seed, self.vary, self.repairs)
        if (total := study.games * study.runs) > MOST_GAMES:
            raise InputError(
                f"One request plays at most {MOST_GAMES:,} games in all, and this asks for "
                f"{total:,}. The command line plays more."
            )
        return run(study, jobs=1).json()


@router.post("/simulate", heavy=True)
def simulate(service: Service, body: SimulateQuestion) -> Json:
    """Plays a battle many times, with Forced Withdrawal and without: `rearguard simulate --json`."""
    return service.in_worker(body.answer)


@pages.get("/battles/{id}/simulation", heavy=True)
def simulation_frame(service: Service, id: str, query: Query) -> Reply:
    """Plays one more slice, unless the player has stopped it. The page asks until it is finished."""
    from rearguard.app.alphastrike.slices import SlicedSimulation
    from rearguard.views.alphastrike import simulation, simulation_picture

    screen = CardScreen(service, id, query, GAME)
    sliced = screen.memo.ask(SlicedSimulation)
    if playing := screen.view_state.dialog == "simulate":
        sliced.advance(service.in_worker, _SECONDS_A_SLICE[service.hosting])
    return screen.show(
        "alphastrike/simulation.html",
        sliced=sliced,
        playing=playing and not sliced.finished,
        told=simulation,
        drawn=simulation_picture,
    )


@pages.get("/battles/{id}/simulation/picture", heavy=True)
def simulation_picture(service: Service, id: str, query: Query) -> Reply:
    from rearguard.app.alphastrike.slices import SlicedSimulation
    from rearguard.views.alphastrike.simulation_picture import sheet

    screen = CardScreen(service, id, query, GAME)
    if not (results := screen.memo.ask(SlicedSimulation).results):
        raise InputError("This position has not been simulated yet.")
    return download(sheet(results).svg(), f"{screen.scenario.title or 'battle'} simulation", "svg")

"""Which session or season a command means: `3`, `s2e3`, or the current one."""

import click

from inkledger.fields import whole_number
from inkledger.places import read_place
from inkledger_cli.params import NUMBER, WORDS
from inkledger_projections.session import latest_session
from inkledger_projections.viewpoint import Viewpoint

which_argument = click.argument("which", type=WORDS, required=False, metavar="[N]")
season_option = click.option("--season", type=NUMBER, help="The season. Default: the latest.")


def which_session(seen: Viewpoint, which: str | None, season: int | None = None) -> tuple[int, int]:
    if which is None:
        if season is None:
            return latest_session(seen)
        return season, max((moment.after.session for moment in seen.during(season)), default=1)
    if (number := whole_number(which)) is not None:
        return latest_session(seen)[0] if season is None else season, number
    if (place := read_place(which)) and place[1] is not None:
        return place[0], place[1]
    raise _not_one(which, "session", "s2e3")


def which_season(seen: Viewpoint, which: str | None) -> int:
    if which is None:
        return seen.history.state.season
    if (number := whole_number(which)) is not None:
        return number
    if place := read_place(which):
        return place[0]
    raise _not_one(which, "season", "s2")


def _not_one(which: str, noun: str, example: str) -> click.UsageError:
    message = f'"{which[:40]}" is no {noun}: type its number, or a place such as {example}.'
    return click.UsageError(message, click.get_current_context(silent=True))

"""Threads, each with the campaign open for itself, so that slow work holds up no tap."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from inkledger import Campaign, StorageError

T = TypeVar("T")


class _Own(threading.local):
    campaign: Campaign | None = None
    file: int | None = None

    def close(self) -> None:
        campaign, self.campaign = self.campaign, None
        if campaign:
            campaign.close()


class Lane:
    def __init__(self, location: str, threads: int) -> None:
        self._location = location
        self._own = _Own()
        self.pool = ThreadPoolExecutor(threads)

    async def run(self, job: Callable[[Campaign], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.pool, self._work, job)

    def _work(self, job: Callable[[Campaign], T]) -> T:
        own, file = self._own, _identity(self._location)
        if own.file != file:  # `restore` has put another file in its place
            own.close()
        if own.campaign is None:
            own.campaign, own.file = Campaign.open(self._location), file
        try:
            return job(own.campaign)
        except StorageError:  # a database may be back by the next request
            own.close()
            raise


def _identity(location: str) -> int | None:
    try:
        return os.stat(location).st_ino
    except OSError:
        return None


class Lanes:
    def __init__(self, location: str) -> None:
        self.writing = Lane(location, 1)
        self.table = Lane(location, 1)  # what a GM waits for between taps
        self.players = Lane(location, 1)
        self.archive = Lane(location, 3)  # whatever may read the whole campaign

    def close(self) -> None:
        """A write that is under way lands first."""
        for lane in (self.table, self.players, self.archive, self.writing):
            lane.pool.shutdown(wait=lane is self.writing, cancel_futures=True)

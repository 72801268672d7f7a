"""Engines that speak UCI or GTP. The referee translates, so an engine runs as it is."""

from dataclasses import dataclass, field

from arena.players.bot import Seat
from arena.referee import Conditions, Contestant
from hegemon_kit.game import Json
from sandbox import Sandbox

from .gtp import GtpSeat
from .uci import UciSeat

SEATS = {seat.protocol: seat for seat in (UciSeat, GtpSeat)}


@dataclass(frozen=True)
class Engine(Contestant):
    protocol: str
    options: Json = field(default_factory=dict, hash=False)

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Seat:
        process = sandbox.start(self.program, conditions.limits)
        return SEATS[self.protocol](process, conditions, self.options)

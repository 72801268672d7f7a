"""Engines that speak a protocol of their own. Each module here translates one."""

import pkgutil
from dataclasses import dataclass, field
from importlib import import_module

from arena.players.bot import Contestant
from arena.players.player import Conditions, Player
from hegemon_kit.rules import Json
from sandbox.interface import Sandbox

from .player import EnginePlayer

for _module in pkgutil.iter_modules(__path__):
    import_module(f".{_module.name}", __name__)
PROTOCOLS = {kind.protocol: kind for kind in EnginePlayer.__subclasses__()}


@dataclass(frozen=True)
class Engine(Contestant):
    protocol: str
    options: Json = field(default_factory=dict, hash=False)
    is_checked: bool = False

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Player:
        process = sandbox.start(self.program_with_parameters, conditions.limits)
        player = PROTOCOLS[self.protocol](process, conditions, self.options | self.parameters)
        player.is_checked = self.is_checked
        return player

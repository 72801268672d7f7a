"""House bots in this process, at positions that a test has laid out."""

from random import Random

from engine.civ.game import Civ
from hegemon_kit import Decision


class Seat(Decision):
    """Knows every hand of a position that no game need have led to, and guesses at the deck."""

    def __init__(self, game, move_ms=10**6, bank_ms=0):
        clock = {"move_ms": move_ms, "bank_ms": bank_ms}
        start = {"seat": game.seat, "players": game.players, "bot_seed": 0, "clock": clock}
        super().__init__({**start, "rules": game.rules()})
        self.game, self.samples = game, 0

    @property
    def known(self):
        return [hand.copy() for hand in self.game.hands]

    def sample(self):
        self.samples += 1
        guess, left = self.game.copy(), self.game.deck[self.game.drawn :]
        guess.deck = guess.deck[: guess.drawn] + tuple(self.random.sample(left, len(left)))
        return guess

    def play_turn(self, choose):
        """Make the turn's moves in the game, and return them."""
        game, moves = self.game, []
        while game.result is None and game.seat == self.seat:
            message = {"view": game.view(self.seat), "events": [], "legal": list(game.legal())}
            self.update({**message, "bank_ms": self.bank_ms})
            moves.append(choose(self))
            game.apply(moves[-1])
        return moves


def turn_starts(players, seed):
    """The position at the start of each turn, in a game of random moves that favour growth."""
    random = Random(seed)
    game = Civ(players, Civ.new_setup(players, random.shuffle))
    while game.result is None:
        yield game.copy()
        seat = game.seat
        while game.result is None and game.seat == seat:
            ends = not game.pending and random.random() < 0.6
            game.apply("end" if ends else random.choice(game.legal()))

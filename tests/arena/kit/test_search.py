from hegemon_kit import TurnGame, play_game
from tests.games import RELAY


class Heir(TurnGame):
    """Seat 0 gives a prize to any seat. With 9 for its partner, its side does best."""

    name, table_sizes, perfect_information = "heir", (4,), True

    @classmethod
    def seats_by_side(cls, players, options):
        return [(0, 2), (1, 3)]

    def start(self):
        pass

    def view(self, seat):
        return {}

    def actions(self, seat):
        return range(4)

    def play(self, seat, action):
        scores = [0, 2, 0, 2]
        scores[action] += 9 if action == 2 else 3
        self.finish(scores)


def test_the_search_plays_for_its_side():
    assert play_game(["house:mcts"] * 4, 0, Heir).result.ranks == (1, 2, 1, 2)


def test_the_search_keeps_a_shared_time_low():
    game = play_game(["house:mcts"] * 2, 0, RELAY)
    assert sum(event["action"] for event in game.events(0)) >= 34  # of 36

"""A review as the viewer's data. It goes under the key "review"."""

from arena.replays.replay import Replay
from arena.reviews.judging import GameReview, NoReview, review
from hegemon_kit.rules import GameError, Json
from sandbox.interface import SandboxError


def review_data(found: GameReview, players: int) -> Json:
    return {
        "chances": found.chances,
        "legend": found.legend,
        "seats": [
            {
                "costly": [
                    {
                        "move": move.move,
                        "loss": move.loss,
                        "advice": move.advice,
                        "lesson": move.lesson,
                    }
                    for move in found.costliest(seat)
                ],
            }
            for seat in range(players)
        ],
    }


def review_now(replay: Replay) -> Json:
    """For a page with no site behind it. It takes seconds."""
    try:
        return review_data(review(replay), len(replay.players))
    except (NoReview, GameError, SandboxError) as error:
        return {"note": str(error)}

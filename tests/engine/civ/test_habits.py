from .tables import play, position


def test_effects_are_counted_by_name_and_a_hegemony_by_its_domain():
    game = position(area="7 science 3 economy military", hand="science")
    play(game, "embargo 1 culture", "experiment", "recall military", "play science")
    assert game.habits(0) == {"effect/embargo": 1, "effect/experiment": 1, "hegemony/science": 1}
    assert game.habits(1) == {}


def test_a_win_on_majorities_names_them():
    game = play(
        position(area="culture politics", others=["science"], deck=""), "end", "pass", "end"
    )
    assert game.habits(0) == {"majority/culture": 1, "majority/politics": 1}
    assert game.habits(1) == {}

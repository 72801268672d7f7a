LARGEST = 9


def action_names(seat, players):
    return (1, 2, 3)


def encode(view, seat):
    return [*view["ahead"], 0, 0, 0][:3]

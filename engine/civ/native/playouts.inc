// Policies, and whole games played by one.

CivAction civ_random_policy(const CivGame *game, CivRandom *random) {
    CivAction actions[CIV_MAX_ACTIONS];
    return actions[civ_random(random, legal_actions(game, actions))];
}

// As house:greedy: it builds its largest domain, and never uses an effect.
CivAction civ_greedy_policy(const CivGame *game, CivRandom *random) {
    (void)random;
    CivAction actions[CIV_MAX_ACTIONS];
    const uint8_t *area = game->areas[game->seat], *hand = game->hands[game->seat];
    int count = legal_actions(game, actions), best = 0;
    for (int index = 1; index < count && actions[0].verb == CIV_PLAY; index++) {
        int one = actions[index].domain, other = actions[best].domain;
        if (area[one] != area[other] ? area[one] > area[other] : hand[one] > hand[other]) best = index;
    }
    return actions[best];
}

int64_t civ_playouts(const CivGame *game, int count, CivPolicy *policy, CivRandom *random,
                     double scores[CIV_MAX_PLAYERS]) {
    int64_t moves = 0;
    EACH_SEAT(seat, game) scores[seat] = 0;
    for (int played = 0; played < count; played++) {
        CivGame copy = *game;
        for (; !copy.ranks[0]; moves++) apply_action(&copy, policy(&copy, random));
        int winners = 0;
        EACH_SEAT(seat, game) winners += copy.ranks[seat] == 1;
        EACH_SEAT(seat, game) scores[seat] += copy.ranks[seat] == 1 ? 1.0 / winners : 0;
    }
    EACH_SEAT(seat, game) scores[seat] /= count;
    return moves;
}

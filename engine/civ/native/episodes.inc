// Games for learning. The numbers are those of kit/encoding.py, and a test holds the two together.

enum { PLAIN_ACTIONS = 65, ACTIONS_FOR_A_RIVAL = 13 };

int civ_index(const CivGame *game, CivAction action) {
    int domain = action.domain, effect = 2 * (domain - (domain == CIV_POLITICS)) + action.level - 1;
    int rival = (action.target - game->seat + game->players) % game->players;
    int aimed = PLAIN_ACTIONS + ACTIONS_FOR_A_RIVAL * (rival - 1);
    switch (action.verb) {
        case CIV_END: return 0;
        case CIV_PASS: return 1;
        case CIV_DISCOVERY: return 2;
        case CIV_PERMANENT: return 3 + effect;
        case CIV_INSPIRATION: return 49 + effect;
        case CIV_ATTACK: return 59 + domain;
        case CIV_INQUISITION: return aimed;
        case CIV_EMBARGO: return aimed + 1 + domain;
        case CIV_DEMOCRACY: return aimed + 7 + domain;
        default: return 13 + CIV_DOMAINS * (action.verb - CIV_PLAY) + domain;
    }
}

static uint8_t *write_pile(uint8_t *next, const CivPile pile) {
    EACH_DOMAIN(domain) *next++ = pile[domain];
    return next;
}

void civ_observe(const CivGame *game, int seat, uint8_t numbers[CIV_MAX_NUMBERS]) {
    *numbers++ = (uint8_t)seat, *numbers++ = game->round, *numbers++ = game->hand_limit;
    for (int age = 0, end = 0; age < AGE_COUNT; age++) {
        int size = age_size(game->players, age), left = (end += size) - game->drawn;
        *numbers++ = (uint8_t)(left < 0 ? 0 : left < size ? left : size);
    }
    *numbers++ = game->plays;
    for (int step = CIV_DISCARD; step <= CIV_GIVE; step++) *numbers++ = step == game->step ? game->steps : 0;
    numbers = write_pile(numbers, game->hands[seat]);
    EACH_DOMAIN(domain) *numbers++ = game->used_permanent >> domain & 1;
    EACH_DOMAIN(domain) *numbers++ = game->used_discard >> domain & 1;
    numbers = write_pile(numbers, game->discard);
    EACH_SEAT(step, game) {
        int other = (seat + step) % game->players;
        numbers = write_pile(numbers, game->areas[other]);
        numbers = write_pile(numbers, game->embargoes[other]);
        numbers = write_pile(numbers, game->democracies[other]);
        *numbers++ = (uint8_t)total(game->hands[other]);
        *numbers++ = game->step == CIV_GIVE && game->give_to == other;
    }
}

void civ_play_on(CivEpisode *episode) {
    CivGame *game = &episode->game;
    while (!game->ranks[0] && game->seat != episode->seat) {
        apply_action(game, episode->policies[game->seat](game, &episode->random));
    }
    CivAction actions[CIV_MAX_ACTIONS];
    for (int index = 0; index < CIV_MAX_NUMBERS; index++) episode->mask[index] = 0;
    for (int left = legal_actions(game, actions); left--;) episode->mask[civ_index(game, actions[left])] = 1;
    civ_observe(game, episode->seat, episode->observation);
}

int civ_step(CivEpisode *episode, int index) {
    CivAction actions[CIV_MAX_ACTIONS];
    for (int left = legal_actions(&episode->game, actions); left--;) {
        if (civ_index(&episode->game, actions[left]) != index) continue;
        apply_action(&episode->game, actions[left]);
        civ_play_on(episode);
        return 1;
    }
    return 0;
}

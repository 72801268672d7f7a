// Guesses the hidden cards from a view. Each age is split into cards that were drawn and cards
// that were not, and cards are traded between the two until the drawn ones include all that is seen.

enum { REPAIR_TRADES = 20000, MIXING_TRADES = 150 };

typedef struct {
    uint8_t cards[AGE_COUNT][CIV_CARDS];  // the drawn ones first
    int drawn[AGE_COUNT];
    int seen[CIV_DOMAINS], hidden[CIV_DOMAINS];  // together, the drawn cards. hidden < 0 is a misfit.
} Guess;

static int misfits(const Guess *guess) {
    int count = 0;
    EACH_DOMAIN(domain) count += guess->hidden[domain] < 0;
    return count;
}

static void try_trade(Guess *guess, CivRandom *random) {
    int age = civ_random(random, AGE_COUNT), drawn = guess->drawn[age], others = total(AGES[age]) - drawn;
    if (!drawn || !others) return;
    uint8_t *first = &guess->cards[age][civ_random(random, drawn)];
    uint8_t *second = &guess->cards[age][drawn + civ_random(random, others)];
    int out = *first, in = *second, *hidden = guess->hidden;
    if (hidden[in] >= 0) {
        // Metropolis's rule, where each way to pick the seen cards from the drawn ones counts once.
        int gain = hidden[out] * (guess->seen[in] + hidden[in] + 1);
        int loss = (guess->seen[out] + hidden[out]) * (hidden[in] + 1);
        if (gain <= 0 || civ_random(random, loss) >= gain) return;
    }
    *first = (uint8_t)in, *second = (uint8_t)out, hidden[in]++, hidden[out]--;
}

static void count_seen(const CivGame *game, int *seen) {
    EACH_DOMAIN(domain) {
        seen[domain] = game->discard[domain] + game->centre[domain];
        EACH_SEAT(seat, game) {
            seen[domain] += game->hands[seat][domain] + game->areas[seat][domain] + game->packets[seat][domain];
        }
    }
    EACH_SEAT(seat, game) {
        seen[CIV_ECONOMY] += total(game->embargoes[seat]);
        seen[CIV_POLITICS] += total(game->democracies[seat]);
    }
}

int civ_sample(CivGame *game, const CivView *view, CivRandom *random) {
    *game = view->game;
    Guess guess;
    count_seen(game, guess.seen);
    EACH_DOMAIN(domain) guess.hidden[domain] = -guess.seen[domain];
    for (int age = 0, left = game->drawn; age < AGE_COUNT; left -= guess.drawn[age++]) {
        int size = age_size(game->players, age);
        shuffle(guess.cards[age], lay_out(AGES[age], guess.cards[age]), random);
        guess.drawn[age] = left < size ? left : size;
        for (int card = 0; card < guess.drawn[age]; card++) guess.hidden[guess.cards[age][card]]++;
    }
    for (int trades = 0; misfits(&guess); trades++) {
        if (trades == REPAIR_TRADES) return 0;
        try_trade(&guess, random);
    }
    for (int trades = 0; trades < MIXING_TRADES; trades++) try_trade(&guess, random);

    for (int age = 0, top = 0; age < AGE_COUNT; age++) {
        shuffle(guess.cards[age] + guess.drawn[age], total(AGES[age]) - guess.drawn[age], random);
        for (int card = 0; card < age_size(game->players, age); card++) game->deck[top++] = guess.cards[age][card];
    }

    uint8_t cards[CIV_CARDS];
    CivPile hidden;
    EACH_DOMAIN(domain) hidden[domain] = (uint8_t)guess.hidden[domain];
    int left = lay_out(hidden, cards);
    shuffle(cards, left, random);
    EACH_RIVAL(rival, game) {
        int in_hand = view->hand_sizes[rival], in_packet = game->step == CIV_KEEP ? PACKET_SIZE - in_hand : 0;
        if (in_hand + in_packet > left) return 0;
        while (in_hand-- > 0) game->hands[rival][cards[--left]]++;
        while (in_packet-- > 0) game->packets[rival][cards[--left]]++;
    }
    return left == 0;
}

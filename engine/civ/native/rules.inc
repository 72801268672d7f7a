// The rules. A test holds them to the Python engine at every decision.

#define EACH_DOMAIN(domain) for (int domain = 0; domain < CIV_DOMAINS; domain++)
#define EACH_SEAT(seat, game) for (int seat = 0; seat < (game)->players; seat++)
#define EACH_RIVAL(rival, game) EACH_SEAT(rival, game) if (rival != (game)->seat)

enum { AGE_COUNT = 3, HAND_LIMIT = 3, PACKET_SIZE = 4, DISCOVERY_DRAW = 5, ROUND_LIMIT = 100 };
static const CivPile AGES[AGE_COUNT] = {{8, 8, 4, 4, 4, 0}, {8, 8, 4, 8, 4, 0}, {4, 0, 8, 8, 8, 16}};

int civ_random(CivRandom *random, int limit) {
    uint64_t bits = *random += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93u;
    return (int)((bits >> 32) * (uint64_t)limit >> 32);
}

static inline int total(const CivPile pile) {
    return pile[0] + pile[1] + pile[2] + pile[3] + pile[4] + pile[5];
}

static inline void move_card(CivPile from, CivPile to, int domain) { from[domain]--, to[domain]++; }

static inline void move_pile(CivPile from, CivPile to) {
    EACH_DOMAIN(domain) to[domain] += from[domain], from[domain] = 0;
}

static inline int age_size(int players, int age) { return total(AGES[age]) - (players < 4 ? 3 : 0); }

// The number of cards in a play area that gives a domain's effect of level 1 or 2.
static inline int cards_for_level(const CivGame *game, int level) {
    return 2 * level + (game->players < 4);
}

int civ_missing(const CivGame *game, int seat, int domain) {
    return 7 + (game->players == 2) + game->democracies[seat][domain] - game->areas[seat][domain];
}

// Setting up

static void shuffle(uint8_t *cards, int count, CivRandom *random) {
    for (; count > 1; count--) {
        int other = civ_random(random, count);
        uint8_t card = cards[other];
        cards[other] = cards[count - 1], cards[count - 1] = card;
    }
}

// Writes the pile's cards one by one, and returns how many.
static int lay_out(const CivPile pile, uint8_t *cards) {
    int count = 0;
    EACH_DOMAIN(domain) for (int left = pile[domain]; left; left--) cards[count++] = (uint8_t)domain;
    return count;
}

static inline int draw(CivGame *game, CivPile to, int wanted) {
    int drawn = 0;
    for (; drawn < wanted && game->drawn < game->deck_size; drawn++) to[game->deck[game->drawn++]]++;
    return drawn;
}

static inline void owe(CivGame *game, int step, int steps) {
    game->step = (uint8_t)(steps ? step : 0), game->steps = (uint8_t)steps;
}

static inline void begin_turn(CivGame *game, int seat) {
    game->seat = (uint8_t)seat, game->plays = 1, game->hand_limit = HAND_LIMIT;
    game->used_permanent = game->used_discard = 0;
}

static void clear(CivGame *game) {
    for (unsigned byte = 0; byte < sizeof *game; byte++) ((uint8_t *)game)[byte] = 0;
}

void civ_deal(CivGame *game, int players, int draft, CivRandom *random) {
    clear(game);
    game->players = (uint8_t)players, game->round = 1;
    for (int age = 0; age < AGE_COUNT; age++) {
        uint8_t cards[CIV_CARDS];
        shuffle(cards, lay_out(AGES[age], cards), random);
        for (int card = 0; card < age_size(players, age); card++) game->deck[game->deck_size++] = cards[card];
    }
    begin_turn(game, 0);
    EACH_SEAT(seat, game) {
        draw(game, draft ? game->packets[seat] : game->hands[seat], draft ? PACKET_SIZE : HAND_LIMIT);
    }
    if (draft) game->plays = 0, owe(game, CIV_KEEP, 1);
}

// Legal actions

static inline CivAction action_of(int verb, int domain, int target, int level) {
    CivAction action = {(uint8_t)verb, (uint8_t)domain, (uint8_t)target, (uint8_t)level};
    return action;
}

// The cards of `pile` that the seat's embargoes leave it to use.
static inline int usable(const CivGame *game, int seat, const CivPile pile, int domain) {
    return pile[domain] * !game->embargoes[seat][domain];
}

static inline int can_pay(const CivGame *game, int domain) {
    return usable(game, game->seat, game->areas[game->seat], domain) && !(game->used_discard >> domain & 1);
}

// Each action is written, and then kept or not, because a branch here is often guessed wrong.
static inline CivAction *add_cards(CivAction *next, int verb, const CivPile pile) {
    EACH_DOMAIN(domain) *next = action_of(verb, domain, 0, 0), next += pile[domain] > 0;
    return next;
}

static inline const uint8_t *source_of_step(const CivGame *game) {
    switch (game->step) {
        case CIV_SCRAP: case CIV_RECALL: return game->areas[game->seat];
        case CIV_TAKE: return game->discard;
        case CIV_KEEP: return game->packets[game->seat];
        case CIV_PICK: return game->centre;
        default: return game->hands[game->seat];
    }
}

// The highest level of the domain's effect whose steps the mover could complete.
static inline int completable_level(const CivGame *game, int domain) {
    const uint8_t *hand = game->hands[game->seat];
    if (domain == CIV_RELIGION) return 2;
    if (domain == CIV_MILITARY) return total(hand);
    if (domain == CIV_POLITICS) return total(game->discard);
    int playable = 0, in_play = total(game->areas[game->seat]);
    EACH_DOMAIN(card) playable += usable(game, game->seat, hand, card);
    return playable < in_play ? playable : in_play;
}

static inline CivAction *add_levels(CivAction *next, const CivGame *game, int verb, int domain, int cards) {
    if (cards < cards_for_level(game, 1) || domain == CIV_CULTURE) return next;
    int level = completable_level(game, domain);
    if (level >= 1) *next++ = action_of(verb, domain, 0, 1);
    if (level >= 2 && cards >= cards_for_level(game, 2)) *next++ = action_of(verb, domain, 0, 2);
    return next;
}

static inline CivAction *add_inspirations(CivAction *next, const CivGame *game) {
    int culture = usable(game, game->seat, game->areas[game->seat], CIV_CULTURE);
    if (game->used_permanent >> CIV_CULTURE & 1) return next;
    EACH_RIVAL(rival, game) {
        if (game->areas[rival][CIV_CULTURE] >= culture) return next;
    }
    EACH_DOMAIN(domain) {
        int most = 0;
        EACH_RIVAL(rival, game) {
            int cards = usable(game, rival, game->areas[rival], domain);
            if (cards > most) most = cards;
        }
        next = add_levels(next, game, CIV_INSPIRATION, domain, most);
    }
    return next;
}

static inline CivAction *add_markers(CivAction *next, const CivGame *game, int verb) {
    EACH_RIVAL(rival, game) EACH_DOMAIN(domain) *next++ = action_of(verb, domain, rival, 0);
    return next;
}

static inline CivAction *add_effects(CivAction *next, const CivGame *game) {
    const uint8_t *area = game->areas[game->seat];
    EACH_DOMAIN(domain) {
        int cards = usable(game, game->seat, area, domain) * !(game->used_permanent >> domain & 1);
        next = add_levels(next, game, CIV_PERMANENT, domain, cards);
    }
    next = add_inspirations(next, game);
    if (can_pay(game, CIV_MILITARY)) {
        CivPile after_paying;
        EACH_DOMAIN(domain) after_paying[domain] = area[domain] - (domain == CIV_MILITARY);
        next = add_cards(next, CIV_ATTACK, after_paying);
    }
    if (can_pay(game, CIV_RELIGION)) EACH_RIVAL(rival, game) *next++ = action_of(CIV_INQUISITION, 0, rival, 0);
    if (can_pay(game, CIV_ECONOMY)) next = add_markers(next, game, CIV_EMBARGO);
    if (can_pay(game, CIV_SCIENCE)) *next++ = action_of(CIV_DISCOVERY, 0, 0, 0);
    if (can_pay(game, CIV_POLITICS)) next = add_markers(next, game, CIV_DEMOCRACY);
    return next;
}

static inline int legal_actions(const CivGame *game, CivAction *actions) {
    if (game->steps) return (int)(add_cards(actions, game->step, source_of_step(game)) - actions);
    if (game->plays) {
        CivPile playable;
        EACH_DOMAIN(domain) playable[domain] = (uint8_t)usable(game, game->seat, game->hands[game->seat], domain);
        if (total(playable)) return (int)(add_cards(actions, CIV_PLAY, playable) - actions);
        actions[0] = action_of(CIV_PASS, 0, 0, 0);
        return 1;
    }
    if (game->ranks[0]) return 0;
    actions[0] = action_of(CIV_END, 0, 0, 0);
    return (int)(add_effects(actions + 1, game) - actions);
}

int civ_legal(const CivGame *game, CivAction actions[CIV_MAX_ACTIONS]) { return legal_actions(game, actions); }

// The end

static void rank_seats(const CivGame *game, int hegemon, uint8_t *ranks) {
    uint64_t strengths[CIV_MAX_PLAYERS];
    EACH_SEAT(seat, game) {
        uint64_t strength = (uint64_t)1 << 56 | (uint64_t)(seat == hegemon) << 55;
        EACH_DOMAIN(domain) {
            int cards = game->areas[seat][domain], majority = cards > 0;
            EACH_SEAT(other, game) majority &= game->areas[other][domain] <= cards;
            strength += ((uint64_t)majority << 48) + ((uint64_t)cards << 8 * domain);
        }
        strengths[seat] = game->forfeited >> seat & 1 ? 0 : strength;
    }
    EACH_SEAT(seat, game) {
        ranks[seat] = 1;
        EACH_SEAT(other, game) ranks[seat] += strengths[other] > strengths[seat];
    }
}

void civ_rank_by_majorities(const CivGame *game, uint8_t ranks[CIV_MAX_PLAYERS]) { rank_seats(game, -1, ranks); }

static void finish(CivGame *game, int hegemon) {
    rank_seats(game, hegemon, game->ranks);
    game->plays = 0;
}

// Making an action

static inline void end_turn(CivGame *game) {
    int seat = game->seat;
    draw(game, game->hands[seat], game->hand_limit - total(game->hands[seat]));
    game->discard[CIV_ECONOMY] += (uint8_t)total(game->embargoes[seat]);
    EACH_DOMAIN(domain) game->embargoes[seat][domain] = 0;
    if (seat + 1 < game->players) begin_turn(game, seat + 1);
    else if (game->drawn == game->deck_size || game->round == ROUND_LIMIT) finish(game, -1);
    else game->round++, begin_turn(game, 0);
}

static void after_keep(CivGame *game) {
    int last = game->players - 1;
    if (game->seat < last) {
        game->seat++, owe(game, CIV_KEEP, 1);
    } else if (total(game->packets[last]) > 1) {
        CivPile passed = {0};
        move_pile(game->packets[last], passed);
        for (int seat = last; seat; seat--) move_pile(game->packets[seat - 1], game->packets[seat]);
        move_pile(passed, game->packets[0]);
        game->seat = 0, owe(game, CIV_KEEP, 1);
    } else {
        EACH_SEAT(seat, game) move_pile(game->packets[seat], game->centre);
        owe(game, CIV_PICK, 1);
    }
}

static inline void use_permanent(CivGame *game, CivAction action) {
    static const uint8_t FIRST_STEP[CIV_DOMAINS] = {CIV_DISCARD, 0, CIV_SCRAP, CIV_RECALL, 0, CIV_TAKE};
    game->used_permanent |= 1 << (action.verb == CIV_INSPIRATION ? (int)CIV_CULTURE : action.domain);
    if (action.domain == CIV_RELIGION) {
        int limit = HAND_LIMIT + 2 * action.level;
        if (limit > game->hand_limit) game->hand_limit = (uint8_t)limit;
        return;
    }
    owe(game, FIRST_STEP[action.domain], action.level);
    if (action.domain == CIV_ECONOMY || action.domain == CIV_SCIENCE) game->plays = action.level;
}

// Moves the card that pays for a discard effect from the mover's area to `count`.
static inline void pay(CivGame *game, int domain, uint8_t *count) {
    game->areas[game->seat][domain]--, ++*count;
    game->used_discard |= 1 << domain;
}

static inline void apply_action(CivGame *game, CivAction action) {
    int seat = game->seat, domain = action.domain, target = action.target;
    uint8_t *hand = game->hands[seat], *area = game->areas[seat], *discard = game->discard;
    if (game->steps) owe(game, game->step, game->steps - 1);
    switch (action.verb) {
        case CIV_END: end_turn(game); break;
        case CIV_PASS: game->plays--; break;
        case CIV_PLAY:
            game->plays--, move_card(hand, area, domain);
            if (civ_missing(game, seat, domain) <= 0) finish(game, seat);
            break;
        case CIV_DISCARD: move_card(hand, discard, domain); break;
        case CIV_SCRAP: move_card(area, discard, domain); break;
        case CIV_RECALL: move_card(area, hand, domain); break;
        case CIV_TAKE: move_card(discard, hand, domain); break;
        case CIV_GIVE:
            move_card(hand, game->hands[game->give_to], domain);
            if (!game->steps) game->give_to = 0;
            break;
        case CIV_KEEP: move_card(game->packets[seat], hand, domain), after_keep(game); break;
        case CIV_PICK:
            move_card(game->centre, area, domain);
            if (seat) game->seat--, owe(game, CIV_PICK, 1);
            else begin_turn(game, 0);
            break;
        case CIV_ATTACK:
            pay(game, CIV_MILITARY, &discard[CIV_MILITARY]);
            EACH_SEAT(victim, game) {
                if (game->areas[victim][domain]) move_card(game->areas[victim], discard, domain);
            }
            break;
        case CIV_INQUISITION:
            pay(game, CIV_RELIGION, &discard[CIV_RELIGION]);
            owe(game, CIV_GIVE, total(game->hands[target]));
            game->give_to = (uint8_t)(game->steps ? target : 0);
            move_pile(game->hands[target], hand);
            break;
        case CIV_EMBARGO: pay(game, CIV_ECONOMY, &game->embargoes[target][domain]); break;
        case CIV_DISCOVERY:
            pay(game, CIV_SCIENCE, &discard[CIV_SCIENCE]);
            owe(game, CIV_DISCARD, draw(game, hand, DISCOVERY_DRAW));
            break;
        case CIV_DEMOCRACY: pay(game, CIV_POLITICS, &game->democracies[target][domain]); break;
        default: use_permanent(game, action);
    }
}

void civ_apply(CivGame *game, CivAction action) { apply_action(game, action); }

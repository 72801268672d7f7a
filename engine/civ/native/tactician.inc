// house:tactician, rule for rule. Its Python source explains each, and a test holds the two together.

typedef struct {
    const CivGame *game;
    const uint8_t *area, *hand;
    int seat, closing, goal, count;
    double promise[CIV_DOMAINS];
    CivAction legal[CIV_MAX_ACTIONS], chosen;
} Tactics;

static void size_up(Tactics *plan) {
    const CivGame *game = plan->game;
    plan->seat = game->seat, plan->area = game->areas[game->seat], plan->hand = game->hands[game->seat];
    plan->closing = game->deck_size - game->drawn <= 5 * game->players;
    plan->goal = 0;
    EACH_DOMAIN(domain) {
        int unseen = AGES[0][domain] + AGES[1][domain] + AGES[2][domain] - plan->hand[domain] - game->discard[domain];
        EACH_SEAT(seat, game) unseen -= game->areas[seat][domain];
        int to_find = civ_missing(game, plan->seat, domain) - plan->hand[domain];
        plan->promise[domain] = unseen / 5.0 - to_find - (3 * to_find > 2 * unseen ? 4 : 0);
        if (plan->promise[domain] > plan->promise[plan->goal]) plan->goal = domain;
    }
}

static int lead(const Tactics *plan, int domain) {
    int most = 0;
    EACH_RIVAL(rival, plan->game) {
        if (plan->game->areas[rival][domain] > most) most = plan->game->areas[rival][domain];
    }
    return plan->area[domain] - most;
}

static int threatens(const CivGame *game, int rival, int domain) {
    return civ_missing(game, rival, domain) <= 2 && !game->embargoes[rival][domain];
}

static int is_threatened(const CivGame *game) {
    EACH_RIVAL(rival, game) EACH_DOMAIN(domain) {
        if (threatens(game, rival, domain)) return 1;
    }
    return 0;
}

static double worth_playing(const Tactics *plan, int domain) {
    int missing = civ_missing(plan->game, plan->seat, domain);
    if (missing <= 1) return 100;
    if (plan->closing) {
        int ahead = lead(plan, domain), swing = ahead == -1 ? 4 : ahead == 0 ? 3 : ahead == -2 || ahead == 1;
        return 5 * (missing <= plan->hand[domain]) + swing + domain / 10.0;
    }
    int blocker = (domain == CIV_ECONOMY || domain == CIV_POLITICS) && !plan->area[domain];
    if (blocker && is_threatened(plan->game)) return 20;
    int useful = domain == CIV_RELIGION || domain == CIV_ECONOMY || domain == CIV_SCIENCE;
    int nears_level = useful && plan->area[domain] < cards_for_level(plan->game, 1);
    return 10 * (domain == plan->goal) + 1.5 * nears_level + plan->promise[domain] / 2;
}

static double worth_keeping(const Tactics *plan, int domain) {
    int is_goal = domain == plan->goal, cards = plan->area[domain];
    if (plan->closing) return 4 * (lead(plan, domain) == 0) + 3 * (lead(plan, domain) == 1) + 5 * is_goal;
    int holds_level = cards == cards_for_level(plan->game, 1) || cards == cards_for_level(plan->game, 2);
    return 10 * is_goal + 3 * holds_level + plan->promise[domain] / 2;
}

static CivAction best_step(const Tactics *plan, CivRandom *random) {
    CivAction best = plan->legal[0];
    double best_worth = -1000;
    for (int index = 0, equals = 0; index < plan->count; index++) {
        int verb = plan->legal[index].verb, domain = plan->legal[index].domain;
        double worth = verb == CIV_KEEP || verb == CIV_PICK ? plan->hand[domain] - domain / 10.0
                     : verb == CIV_PLAY || verb == CIV_TAKE ? worth_playing(plan, domain)
                     : verb == CIV_SCRAP || verb == CIV_RECALL ? -worth_keeping(plan, domain)
                     : -worth_playing(plan, domain);
        if (worth > best_worth) best = plan->legal[index], best_worth = worth, equals = 1;
        else if (worth == best_worth && !civ_random(random, ++equals)) best = plan->legal[index];
    }
    return best;
}

// Chooses the action if it is legal, and says whether it is.
static int offer(Tactics *plan, int verb, int domain, int target, int level) {
    for (int index = 1; index < plan->count; index++) {
        CivAction it = plan->legal[index];
        if (it.verb == verb && it.domain == domain && it.target == target && it.level == level) {
            plan->chosen = it;
            return 1;
        }
    }
    return 0;
}

static int own_or_copied(Tactics *plan, int domain, int level) {
    return offer(plan, CIV_PERMANENT, domain, 0, level) || offer(plan, CIV_INSPIRATION, domain, 0, level);
}

// The domain's effect at the highest level that is legal, up to `most`.
static int up_to(Tactics *plan, int domain, int most) {
    return (most >= 2 && own_or_copied(plan, domain, 2)) || (most >= 1 && own_or_copied(plan, domain, 1));
}

static int play_more(Tactics *plan) {
    int goal = plan->goal, others = total(plan->area) - plan->area[goal];
    int spare = plan->hand[goal] < others ? plan->hand[goal] : others;
    if (plan->game->embargoes[plan->seat][goal]) return 0;
    if (plan->closing && spare < civ_missing(plan->game, plan->seat, goal)) return 0;
    for (int level = spare < 2 ? spare : 2; level; level--) {
        if (own_or_copied(plan, CIV_ECONOMY, level) || own_or_copied(plan, CIV_SCIENCE, level)) return 1;
    }
    return 0;
}

static int draw_more(Tactics *plan) {
    int limit = plan->game->hand_limit;
    return (limit < 7 && own_or_copied(plan, CIV_RELIGION, 2)) || (limit < 5 && own_or_copied(plan, CIV_RELIGION, 1));
}

static int block(Tactics *plan) {
    const CivGame *game = plan->game;
    for (int step = 1; step < game->players; step++) {
        int rival = (plan->seat + step) % game->players, level = cards_for_level(game, 1);
        int plays_twice = game->areas[rival][CIV_ECONOMY] >= level || game->areas[rival][CIV_SCIENCE] >= level;
        EACH_DOMAIN(domain) {
            if (!threatens(game, rival, domain) || !(plays_twice || civ_missing(game, rival, domain) == 1)) continue;
            if (offer(plan, CIV_DEMOCRACY, domain, rival, 0) ||
                (domain != plan->goal && offer(plan, CIV_ATTACK, domain, 0, 0)) ||
                offer(plan, CIV_EMBARGO, domain, rival, 0) ||
                (plan->goal != CIV_RELIGION && offer(plan, CIV_INQUISITION, 0, rival, 0))) return 1;
        }
    }
    return 0;
}

static int dig(Tactics *plan) {
    int goal = plan->goal;
    if (plan->closing || plan->hand[goal] || civ_missing(plan->game, plan->seat, goal) > 3) return 0;
    if (goal != CIV_SCIENCE && offer(plan, CIV_DISCOVERY, 0, 0, 0)) return 1;
    EACH_RIVAL(rival, plan->game) {
        int holds_many = total(plan->game->hands[rival]) > HAND_LIMIT;
        if (goal != CIV_RELIGION && holds_many && offer(plan, CIV_INQUISITION, 0, rival, 0)) return 1;
    }
    return 0;
}

static int shift_majorities(Tactics *plan) {
    int idle = 0, gains = 0;
    EACH_DOMAIN(domain) {
        int ahead = lead(plan, domain);
        idle |= plan->area[domain] && ahead != 0 && ahead != 1;
        gains |= plan->hand[domain] && (ahead == -1 || ahead == 0);
    }
    return idle && gains && (own_or_copied(plan, CIV_SCIENCE, 1) || own_or_copied(plan, CIV_ECONOMY, 1));
}

CivAction civ_tactician_policy(const CivGame *game, CivRandom *random) {
    Tactics plan;
    plan.game = game, plan.count = legal_actions(game, plan.legal);
    if (plan.count == 1) return plan.legal[0];
    size_up(&plan);
    if (game->steps || game->plays) return best_step(&plan, random);
    int spare = total(plan.hand) - plan.hand[plan.goal];
    int found = up_to(&plan, CIV_POLITICS, game->discard[plan.goal]) || play_more(&plan) ||
                draw_more(&plan) || block(&plan) || dig(&plan) ||
                (plan.closing ? shift_majorities(&plan) : up_to(&plan, CIV_MILITARY, spare));
    return found ? plan.chosen : plan.legal[0];
}

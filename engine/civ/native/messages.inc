// The protocol's words. This reads only what the referee writes, so it needs no JSON library.

static const char *const DOMAIN_NAMES[] = {"military", "religion", "economy", "science", "culture", "politics"};
static const char *const VERB_NAMES[] = {
    "end", "pass", "play", "discard", "scrap", "recall", "take", "give", "keep", "pick", "attack",
    "inquisition", "embargo", "discovery", "democracy", "", "inspiration"};
static const char *const EFFECT_NAMES[CIV_DOMAINS][2] = {
    {"assassination", "purge"}, {"holy_book", "divine_right"}, {"development", "monopoly"},
    {"experiment", "research"}, {"", ""}, {"oligarchy", "republic"}};

static char *add_word(char *name, char *end, const char *word) {
    if (end != name) *end++ = ' ';
    while (*word) *end++ = *word++;
    *end = 0;
    return end;
}

const char *civ_name(CivAction action, char name[CIV_MAX_NAME]) {
    int verb = action.verb, marks = verb == CIV_EMBARGO || verb == CIV_DEMOCRACY;
    char seat[] = {(char)('0' + action.target), 0}, *end = add_word(name, name, VERB_NAMES[verb]);
    if (marks || verb == CIV_INQUISITION) end = add_word(name, end, seat);
    if (marks || (verb >= CIV_PLAY && verb <= CIV_ATTACK)) add_word(name, end, DOMAIN_NAMES[action.domain]);
    if (action.level) add_word(name, end, EFFECT_NAMES[action.domain][action.level - 1]);
    return name;
}

// What follows `word` if the text starts with it in quotes, or else null.
static const char *after_word(const char *text, const char *word) {
    if (*text++ != '"') return 0;
    while (*word) {
        if (*text++ != *word++) return 0;
    }
    return *text == '"' ? text + 1 : 0;
}

// The value of the next such key, or an empty text.
static const char *value_of(const char *text, const char *key) {
    for (; *text; text++) {
        const char *after = after_word(text, key);
        if (after && *after == ':') return after + 1 + (after[1] == ' ');
    }
    return text;
}

static int read_digits(const char **text) {
    int number = 0;
    while (**text >= '0' && **text <= '9') number = 10 * number + (*(*text)++ - '0');
    return number;
}

int civ_read_number(const char *message, const char *key) {
    const char *value = value_of(message, key);
    return read_digits(&value);
}

static uint8_t count_in_list(const char *list, const char *word) {
    uint8_t count = 0;
    for (; *list && *list != ']'; list++) count += after_word(list, word) != 0;
    return count;
}

static void read_list(const char *list, CivPile pile) {
    EACH_DOMAIN(domain) pile[domain] = count_in_list(list, DOMAIN_NAMES[domain]);
}

static void read_counts(const char *object, CivPile pile) {
    EACH_DOMAIN(domain) pile[domain] = (uint8_t)civ_read_number(object, DOMAIN_NAMES[domain]);
}

static uint8_t read_bits(const char *list) {
    uint8_t bits = 0;
    EACH_DOMAIN(domain) bits |= count_in_list(list, DOMAIN_NAMES[domain]) << domain;
    return bits;
}

int civ_read_view(CivView *view, const char *message, int seat) {
    const char *text = value_of(message, "view");
    if (!*text || seat < 0 || seat >= CIV_MAX_PLAYERS) return 0;
    CivGame *game = &view->game;
    clear(game);
    game->seat = (uint8_t)seat;
    game->round = (uint8_t)civ_read_number(text, "round");
    game->hand_limit = (uint8_t)civ_read_number(text, "hand_limit");
    game->give_to = (uint8_t)civ_read_number(text, "give_to");
    read_list(value_of(text, "hand"), game->hands[seat]);
    read_list(value_of(text, "packet"), game->packets[seat]);
    read_list(value_of(text, "centre"), game->centre);

    const char *pending = value_of(text, "pending"), *used = value_of(text, "used");
    game->plays = count_in_list(pending, "play");
    for (int step = CIV_DISCARD; step <= CIV_PICK && !game->steps; step++) {
        owe(game, step, count_in_list(pending, VERB_NAMES[step]));
    }
    game->used_permanent = read_bits(value_of(used, "permanent"));
    game->used_discard = read_bits(value_of(used, "discard"));

    const char *deck = value_of(text, "deck");
    read_counts(value_of(deck, "discard"), game->discard);
    for (const char *player = text; game->players < CIV_MAX_PLAYERS; game->players++) {
        if (!*(player = value_of(player, "area"))) break;
        read_counts(player, game->areas[game->players]);
        read_list(value_of(player, "embargoes"), game->embargoes[game->players]);
        read_list(value_of(player, "democracies"), game->democracies[game->players]);
        view->hand_sizes[game->players] = (uint8_t)civ_read_number(player, "hand_size");
    }
    for (int age = 0; age < AGE_COUNT; age++) {
        while (*deck && (*deck < '0' || *deck > '9')) deck++;
        game->deck_size += (uint8_t)age_size(game->players, age);
        game->drawn += (uint8_t)(age_size(game->players, age) - read_digits(&deck));
    }
    return game->players > 1;
}

// What the mover can do in a turn: a model of the rules for training, a hundred times as fast as
// the engine. A test holds it to the same best lines as master_bot/lines.py.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

enum { MILITARY, RELIGION, ECONOMY, SCIENCE, CULTURE, POLITICS, DOMAINS };
constexpr int AGES[3][DOMAINS] = {{8, 8, 4, 4, 4, 0}, {8, 8, 4, 8, 4, 0}, {4, 0, 8, 8, 8, 16}};
constexpr int HAND_LIMIT = 3, DISCOVERY_DRAW = 5, ROUND_LIMIT = 100;

using Pile = std::array<int8_t, DOMAINS>;
using Piles = std::array<Pile, 4>;
inline int size(const Pile& pile) { return std::accumulate(pile.begin(), pile.end(), 0); }

// A position as the mover knows it. Index 0 is the mover, 1 the next to play, and so on.
struct Position {
    Piles hands, areas, democracies, embargoes;
    Pile discard;
    int8_t players, seat, round, cards_left;
    std::array<int8_t, 4> hand_sizes;
    Piles told;  // what each opponent knows of the mover's hand
    int8_t hand_limit = HAND_LIMIT, used_permanent = 0, used_discard = 0, give_to = 0;
    bool won = false;

    int level(int cards) const { return (cards >= 3 - (players == 4)) + (cards >= 5 - (players == 4)); }
    int hegemony() const { return players == 2 ? 8 : 7; }
    int removed() const { return players == 4 ? 0 : 3; }
    int age() const { return (cards_left <= 76 - 2 * removed()) + (cards_left <= 44 - removed()); }
    int missing(int who, int domain) const {
        return hegemony() + democracies[who][domain] - areas[who][domain];
    }
    int usable(int who, int domain) const { return embargoes[who][domain] ? 0 : areas[who][domain]; }
    int playable(int domain) const { return embargoes[0][domain] ? 0 : hands[0][domain]; }
    int playable() const {
        int cards = 0;
        for (int domain = 0; domain < DOMAINS; domain++) cards += playable(domain);
        return cards;
    }
    bool can_pay(int domain) const { return usable(0, domain) && !(used_discard >> domain & 1); }

    void pay(int domain) {
        areas[0][domain]--;
        used_discard |= 1 << domain;
        if (domain != ECONOMY && domain != POLITICS) discard[domain]++;
    }
    void gain(int domain) {
        hands[0][domain]++;
        for (Pile& known : told) known[domain]++;
    }
    void lose(int domain) {
        hands[0][domain]--;
        for (Pile& known : told) known[domain] -= known[domain] > 0;
    }

    // A step is the first letter of play, discard, give, scrap, recall or take.
    int choices(char step, int domain) const {
        if (step == 'p') return playable(domain);
        if (step == 't') return discard[domain];
        return step == 's' || step == 'r' ? areas[0][domain] : hands[0][domain];
    }
    Position after(char step, int domain) const {
        Position next = *this;
        switch (step) {
            case 'p': next.lose(domain), next.areas[0][domain]++; break;
            case 'd': next.lose(domain), next.discard[domain]++; break;
            case 'g': next.lose(domain), next.hands[give_to][domain]++; break;
            case 's': next.areas[0][domain]--, next.discard[domain]++; break;
            case 'r': next.areas[0][domain]--, next.gain(domain); break;
            case 't': next.discard[domain]--, next.gain(domain); break;
        }
        next.won = step == 'p' && next.missing(0, domain) <= 0;
        return next;
    }
};

template <class Visit>
void finish_steps(const Position& at, const char* steps, Visit& visit, int lowest = 0) {
    if (!*steps || at.won) return visit(at);
    for (int domain = lowest; domain < DOMAINS; domain++)
        if (at.choices(*steps, domain))
            finish_steps(at.after(*steps, domain), steps + 1, visit, steps[1] == *steps ? domain : 0);
}

// The effects of `domain` up to `level`, used as the permanent effect of `slot`.
template <class Visit>
void use_levels(const Position& at, int domain, int level, int slot, Visit& visit) {
    static const char* STEPS[DOMAINS][2] = {
        {"d", "dd"}, {"", ""}, {"sp", "sspp"}, {"rp", "rrpp"}, {"", ""}, {"t", "tt"}};
    if (!level || domain == CULTURE || at.used_permanent >> slot & 1) return;
    if (domain == ECONOMY || domain == SCIENCE) level = std::min(level, at.playable());
    for (int used = 1; used <= level; used++) {
        Position next = at;
        next.used_permanent |= 1 << slot;
        if (domain == RELIGION) next.hand_limit = std::max<int>(at.hand_limit, 3 + 2 * used);
        finish_steps(next, STEPS[domain][used - 1], visit);
    }
}

template <class Visit>
void permanent_effects(const Position& at, Visit& visit) {
    for (int domain = 0; domain < DOMAINS; domain++)
        use_levels(at, domain, at.level(at.usable(0, domain)), domain, visit);
    for (int rival = 1; rival < at.players; rival++)
        if (at.areas[rival][CULTURE] >= at.usable(0, CULTURE)) return;
    for (int domain = 0; domain < DOMAINS; domain++) {
        int most = 0;
        for (int rival = 1; rival < at.players; rival++) most = std::max(most, at.usable(rival, domain));
        use_levels(at, domain, at.level(most), CULTURE, visit);
    }
}

template <class Visit>
void sure_effects(const Position& at, Visit& visit) {
    permanent_effects(at, visit);
    bool closing = at.cards_left < 5 * at.players;
    for (int domain = 0; domain < DOMAINS; domain++) {
        bool contested = false;
        for (int rival = 1; rival < at.players; rival++) {
            contested |= at.areas[rival][domain] > 0;
            if (at.can_pay(ECONOMY) && (closing || at.areas[rival][domain] >= 2)) {
                Position next = at;
                next.pay(ECONOMY), next.embargoes[rival][domain]++;
                visit(next);
            }
            if (at.can_pay(POLITICS) && at.missing(rival, domain) <= 4) {
                Position next = at;
                next.pay(POLITICS), next.democracies[rival][domain]++;
                visit(next);
            }
        }
        if (contested && at.can_pay(MILITARY) && at.areas[0][domain] > (domain == MILITARY)) {
            Position next = at;
            next.pay(MILITARY);
            for (Pile& area : next.areas)
                if (area[domain]) area[domain]--, next.discard[domain]++;
            visit(next);
        }
    }
}

// The share of opponents that `who` beats if the game ends here.
inline float score(const Position& at, int who) {
    if (at.won && who == 0) return 1;
    int64_t strength[4] = {};
    for (int seat = 0; seat < at.players; seat++) {
        for (int domain = 0; domain < DOMAINS; domain++) {
            int8_t cards = at.areas[seat][domain];
            bool majority = cards > 0;
            for (const Pile& area : at.areas) majority &= area[domain] <= cards;
            strength[seat] += (int64_t{majority} << 48) + (int64_t{cards} << 8 * domain);
        }
    }
    if (at.won) strength[0] = INT64_MAX;
    float beaten = -0.5;  // the loop meets `who` too
    for (int seat = 0; seat < at.players; seat++)
        beaten += (strength[who] > strength[seat]) + 0.5 * (strength[who] == strength[seat]);
    return beaten / (at.players - 1);
}

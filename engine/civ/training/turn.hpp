// The lines that the mover can take in a turn. A test holds them to master_bot/lines.py.
#pragma once
#include <algorithm>
#include <array>
#include <numeric>

#include "../native/civ.c"

using Pile = std::array<uint8_t, CIV_DOMAINS>;

inline Pile as_pile(const CivPile cards) {
    Pile pile;
    std::copy_n(cards, CIV_DOMAINS, pile.begin());
    return pile;
}

// The same game, with its seats numbered from `first`.
inline CivGame turned(CivGame game, int first) {
    auto turn = [&](auto& by_seat) {
        auto* bytes = reinterpret_cast<uint8_t*>(by_seat);
        std::rotate(bytes, bytes + first * sizeof *by_seat, bytes + game.players * sizeof *by_seat);
    };
    turn(game.hands), turn(game.areas), turn(game.embargoes), turn(game.democracies), turn(game.ranks);
    game.seat = (game.seat + game.players - first) % game.players;
    return game;
}

// A position as the mover knows it. Seat 0 is the mover, 1 the next to play, and so on.
struct Position : CivGame {
    int8_t true_seat;
    std::array<int8_t, CIV_MAX_PLAYERS> hand_sizes{};
    std::array<Pile, CIV_MAX_PLAYERS> told{};  // what each opponent knows of the mover's hand

    Position() = default;
    explicit Position(const CivGame& game) : CivGame(turned(game, game.seat)), true_seat(game.seat) {
        EACH_SEAT(who, this) hand_sizes[who] = total(hands[who]);
    }

    bool won() const { return ranks[0]; }
    int cards_left() const { return deck_size - drawn; }
    int age() const {
        return (drawn >= age_size(players, 0)) + (drawn >= age_size(players, 0) + age_size(players, 1));
    }
    int missing(int who, int domain) const { return civ_missing(this, who, domain); }

    Position after(CivAction action) const {
        Position next = *this;
        apply_action(&next, action);
        bool gains = action.verb == CIV_RECALL || action.verb == CIV_TAKE;
        bool loses = action.verb == CIV_PLAY || action.verb == CIV_DISCARD || action.verb == CIV_GIVE;
        for (Pile& known : next.told) known[action.domain] += gains - (loses && known[action.domain]);
        return next;
    }
};

struct Actions {
    CivAction all[CIV_MAX_ACTIONS];
    int count;
    explicit Actions(const CivGame& game) : count(legal_actions(&game, all)) {}
    const CivAction* begin() const { return all; }
    const CivAction* end() const { return all + count; }
};

// Order does not matter among steps of one kind, so they go in standard order only.
template <class Visit>
void finish_steps(const Position& at, Visit& visit, int lowest = 0) {
    if (!at.steps && !at.plays) return visit(at);
    bool repeats = (at.steps ? at.steps : at.plays) > 1;
    for (CivAction action : Actions(at))
        if (action.domain >= lowest) finish_steps(at.after(action), visit, repeats ? action.domain : 0);
}

// Whether its outcome is certain, and it is aimed at something.
inline bool is_sure(const Position& at, CivAction action) {
    int domain = action.domain, target = action.target;
    if (action.verb == CIV_EMBARGO) return at.cards_left() < 5 * at.players || at.areas[target][domain] >= 2;
    if (action.verb == CIV_DEMOCRACY) return at.missing(target, domain) <= 4;
    if (action.verb != CIV_ATTACK) return action.level;
    return std::any_of(at.areas + 1, at.areas + at.players, [&](auto& area) { return area[domain]; });
}

template <bool permanent_only, class Visit>
void one_more_effect(const Position& at, Visit& visit) {
    for (CivAction action : Actions(at))
        if (permanent_only ? action.level : is_sure(at, action)) finish_steps(at.after(action), visit);
}

// The share of opponents that `who` beats if the game ends here.
inline float score(CivGame game, int who) {
    if (!game.ranks[0]) civ_rank_by_majorities(&game, game.ranks);
    float beaten = -0.5;  // the loop meets `who` too
    EACH_SEAT(seat, &game)
        beaten += (game.ranks[who] < game.ranks[seat]) + 0.5 * (game.ranks[who] == game.ranks[seat]);
    return beaten / (game.players - 1);
}

// A whole game between masters, each of which sees only what its seat would.
#pragma once
#include <optional>

#include "planner.hpp"

constexpr float TRACE_DECAY = 0.7;
constexpr float EXPLORING = 0.02;  // the share of turns that follow a random line
constexpr int WIDTH = 2, DEALS = 3;
constexpr float SLACK = 0.005, DOUBT = 0.06;

// A position in which a seat ended its turn.
struct Lesson {
    Position at;
    float value;
    float best_value;  // differs from `value` after an exploring turn
};

class Game {
  public:
    using Judges = std::array<Judge*, 4>;  // by seat

    // In `practice`, the seats sometimes stray from their best lines.
    Game(int players, Judges judges, std::mt19937& random, bool practice)
        : judges(judges), random(random), practice(practice) {
        table.players = players, table.round = 1;
        for (int age = 0; age < 3; age++) {
            for (int domain = 0; domain < DOMAINS; domain++)
                ages[age].insert(ages[age].end(), AGES[age][domain], domain);
            std::shuffle(ages[age].begin(), ages[age].end(), random);
            table.cards_left += ages[age].size() - table.removed();
        }
        for (int seat = 0; seat < players; seat++) {
            table.hands[seat] = draw(table, HAND_LIMIT, ages);
            table.cards_left -= HAND_LIMIT;
            // Openings that master would not choose teach it about opponents unlike itself.
            opening_rounds[seat] = !practice || random() % 3 ? 0 : 1 + random() % 8;
            for (int8_t& taste : tastes[seat]) taste = random() % 100;
        }
    }

    void play() {
        while (take_turn()) pass_turn();
    }

    float score_of(int seat) const {
        return score(table, (seat - table.seat + table.players) % table.players);
    }

    // Tells `learn` each position of the finished game, with its λ-return.
    template <class Learn>
    void review(Learn learn) const {
        for (int seat = 0; seat < table.players; seat++) {
            float future = score_of(seat);
            for (auto lesson = lessons[seat].rbegin(); lesson != lessons[seat].rend(); ++lesson) {
                learn(lesson->at, future);
                bool explored = lesson->value != lesson->best_value;
                future = lesson->best_value + (explored ? 0 : TRACE_DECAY * (future - lesson->value));
            }
        }
    }

  private:
    using Ages = std::array<std::vector<int8_t>, 3>;  // the removed cards lie at the front

    static Pile draw(Position at, int wanted, Ages& from) {
        Pile cards{};
        for (; wanted > 0 && at.cards_left; wanted--, at.cards_left--)
            cards[from[at.age()].back()]++, from[at.age()].pop_back();
        return cards;
    }

    // What a gamble might bring, for all that the mover knows.
    Pile imagine(const Position& at, int target) {
        imagined = ages;
        auto& pool = imagined[at.age()];
        for (int rival = 1; rival < at.players; rival++)
            for (int domain = 0; domain < DOMAINS; domain++)
                pool.insert(pool.end(), table.hands[rival][domain] - at.hands[rival][domain], domain);
        for (auto& cards : imagined)
            for (int left = cards.size(), top = left - 8; left > std::max(top, 1); left--)
                std::swap(cards[left - 1], cards[random() % left]);
        if (!target) return draw(at, DISCOVERY_DRAW, imagined);
        Pile hand = at.hands[target];
        while (size(hand) < at.hand_sizes[target]) hand[pool.back()]++, pool.pop_back();
        return hand;
    }

    struct Gamble {
        Position at;
        int target;
    };

    std::optional<Gamble> better_gamble(Lines starts, const Line& best) {
        std::optional<Gamble> chosen;
        float to_beat = best.value;
        std::vector<Pile> deals[4];
        std::sort(starts.rbegin(), starts.rend());
        if (starts[0].value != best.value) starts.insert(starts.begin(), best);
        for (size_t index = 0; index < starts.size() && to_beat < 1; index++) {
            const Position& at = starts[index].at;
            for (int target = 0; target < at.players; target++) {
                int price = target ? RELIGION : SCIENCE;
                if (!at.can_pay(price)) continue;
                if (index > 1 && at.areas[0][price] <= table.areas[0][price]) continue;
                float total = 0;
                size_t tried = 0;
                do {
                    if (deals[target].size() == tried) deals[target].push_back(imagine(at, target));
                    Line kept = gamble(judge(), at, target, deals[target][tried++]);
                    total += extend<true>(judge(), {kept}, 1, 0).value;
                } while (tried < DEALS && total / tried + DOUBT / std::sqrt(tried) > to_beat);
                if (total / tried > to_beat) to_beat = total / tried, chosen = {at, target};
            }
        }
        return chosen;
    }

    Position open(const Position& at) {
        const Pile& taste = tastes[at.seat];
        int favourite = -1;
        for (int domain = 0; domain < DOMAINS; domain++)
            if (at.playable(domain) && (favourite < 0 || taste[domain] > taste[favourite]))
                favourite = domain;
        return favourite < 0 ? at : at.after('p', favourite);
    }

    Position think(const Position& at) {
        judge().look_at(at);
        Lines starts = first_plays(judge(), at);
        while (true) {
            bool exploring = practice && random() < EXPLORING * random.max();
            Lines seen = exploring ? starts : Lines{};
            judge().look_at(starts[0].at);
            Line best = extend<false>(judge(), starts, WIDTH, SLACK, exploring ? &seen : nullptr);
            if (auto chosen = better_gamble(starts, best)) {
                starts = {take(*chosen)};
                continue;
            }
            Line line = exploring && best.value < 1 ? seen[random() % seen.size()] : best;
            if (!line.at.won) lessons[at.seat].push_back({line.at, line.value, best.value});
            return line.at;
        }
    }

    Line take(const Gamble& chosen) {
        auto [at, target] = chosen;
        if (!target) return gamble(judge(), at, 0, draw(at, DISCOVERY_DRAW, ages));
        Line line = gamble(judge(), at, target, table.hands[target]);
        table.hands[target] = line.at.hands[target];
        for (int watcher = 1; watcher < at.players; watcher++)
            knowledge(watcher, target) = {};
        return line;
    }

    // Returns whether the game goes on.
    bool take_turn() {
        Position at = table;
        for (int rival = 1; rival < at.players; rival++) {
            at.hand_sizes[rival] = size(table.hands[rival]);
            at.hands[rival] = knowledge(0, rival), at.told[rival] = knowledge(rival, 0);
        }
        at = at.round <= opening_rounds[at.seat] ? open(at) : think(at);
        for (int rival = 1; rival < at.players; rival++) {
            knowledge(0, rival) = at.hands[rival], knowledge(rival, 0) = at.told[rival];
            at.hands[rival] = table.hands[rival];
        }
        table = at;
        Pile drawn = draw(table, table.hand_limit - size(table.hands[0]), ages);
        table.cards_left -= size(drawn);
        for (int domain = 0; domain < DOMAINS; domain++) table.hands[0][domain] += drawn[domain];
        bool closes_round = table.seat == table.players - 1;
        return !table.won && !(closes_round && (!table.cards_left || table.round == ROUND_LIMIT));
    }

    void pass_turn() {
        table.discard[ECONOMY] += size(table.embargoes[0]);
        table.embargoes[0] = {}, table.told = {};
        for (Piles* piles : {&table.hands, &table.areas, &table.democracies, &table.embargoes})
            std::rotate(piles->begin(), piles->begin() + 1, piles->begin() + table.players);
        table.seat = (table.seat + 1) % table.players;
        table.round += table.seat == 0;
        table.hand_limit = HAND_LIMIT, table.used_permanent = table.used_discard = 0;
    }

    Pile& knowledge(int watcher, int holder) {
        return known[(table.seat + watcher) % table.players][(table.seat + holder) % table.players];
    }

    Judge& judge() { return *judges[table.seat]; }

    Judges judges;
    std::mt19937& random;
    bool practice;
    Position table{};  // with the true hands
    Ages ages, imagined;
    std::array<Piles, 4> known{};
    Piles tastes;
    int opening_rounds[4];
    std::vector<Lesson> lessons[4];
};


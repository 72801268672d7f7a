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
        CivRandom seed = uint64_t{random()} << 32 | random();
        civ_deal(&table, players, false, &seed);
        for (int seat = 0; seat < players; seat++) {
            // Openings that master would not choose teach it about opponents unlike itself.
            opening_rounds[seat] = !practice || random() % 3 ? 0 : 1 + random() % 8;
            for (uint8_t& taste : tastes[seat]) taste = random() % 100;
        }
    }

    void play() {
        while (!table.ranks[0]) take_turn();
    }

    float score_of(int seat) const { return score(table, seat); }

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
    // What a gamble might bring, for all that the mover knows. The mover cannot tell the rest of
    // this age from its removed cards, nor from the cards that it has not seen in other hands.
    Pile imagine(const Position& at, int target) {
        std::vector<uint8_t> ages[AGE_COUNT];
        for (int age = 0, top = 0; age < AGE_COUNT; top += age_size(at.players, age++)) {
            Pile left = as_pile(AGES[age]);
            for (int card = top; card < std::min<int>(at.drawn, top + age_size(at.players, age)); card++)
                left[table.deck[card]]--;
            EACH_RIVAL(rival, &at) EACH_DOMAIN(domain)
                if (age == at.age()) left[domain] += hand_of(rival)[domain] - at.hands[rival][domain];
            ages[age].resize(total(left.data()));
            lay_out(left.data(), ages[age].data());
        }
        Position next = at;
        Pile cards = target ? as_pile(at.hands[target]) : Pile{};
        int wanted = target ? at.hand_sizes[target] : std::min<int>(DISCOVERY_DRAW, at.cards_left());
        for (; total(cards.data()) < wanted; next.drawn += !target) {
            auto& pool = ages[next.age()];
            std::swap(pool[random() % pool.size()], pool.back());
            cards[pool.back()]++, pool.pop_back();
        }
        return cards;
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
                int price = target ? CIV_RELIGION : CIV_SCIENCE;
                if (!can_pay(&at, price)) continue;
                if (index > 1 && at.areas[0][price] <= table.areas[table.seat][price]) continue;
                float sum = 0;
                size_t tried = 0;
                do {
                    if (deals[target].size() == tried) deals[target].push_back(imagine(at, target));
                    Line kept = gamble(judge(), at, target, deals[target][tried++]);
                    sum += extend<true>(judge(), {kept}, 1, 0).value;
                } while (tried < DEALS && sum / tried + DOUBT / std::sqrt(tried) > to_beat);
                if (sum / tried > to_beat) to_beat = sum / tried, chosen = {at, target};
            }
        }
        return chosen;
    }

    Position open(const Position& at) {
        const Pile& taste = tastes[table.seat];
        Actions plays(at);
        auto by_taste = [&](CivAction one, CivAction other) { return taste[one.domain] < taste[other.domain]; };
        return at.after(*std::max_element(plays.begin(), plays.end(), by_taste));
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
            if (!line.at.won()) lessons[table.seat].push_back({line.at, line.value, best.value});
            return line.at;
        }
    }

    Line take(const Gamble& chosen) {
        auto [at, target] = chosen;
        Pile cards = target ? as_pile(hand_of(target)) : Pile{};
        if (CivGame true_deck = at; !target) draw(&true_deck, cards.data(), DISCOVERY_DRAW);
        Line line = gamble(judge(), at, target, cards);
        if (target) {
            std::copy_n(line.at.hands[target], CIV_DOMAINS, hand_of(target));
            EACH_RIVAL(watcher, &at) knowledge(watcher, target) = {};
        }
        return line;
    }

    void take_turn() {
        Position at(table);
        EACH_RIVAL(rival, &at) {
            std::copy_n(knowledge(0, rival).data(), CIV_DOMAINS, at.hands[rival]);
            at.told[rival] = knowledge(rival, 0);
        }
        at = at.round <= opening_rounds[table.seat] ? open(at) : think(at);
        EACH_RIVAL(rival, &at) {
            knowledge(0, rival) = as_pile(at.hands[rival]), knowledge(rival, 0) = at.told[rival];
            std::copy_n(hand_of(rival), CIV_DOMAINS, at.hands[rival]);
        }
        table = turned(at, (at.players - table.seat) % at.players);
        if (!at.won()) civ_apply(&table, action_of(CIV_END, 0, 0, 0));
    }

    uint8_t* hand_of(int rival) { return table.hands[(table.seat + rival) % table.players]; }

    Pile& knowledge(int watcher, int holder) {
        return known[(table.seat + watcher) % table.players][(table.seat + holder) % table.players];
    }

    Judge& judge() { return *judges[table.seat]; }

    Judges judges;
    std::mt19937& random;
    bool practice;
    CivGame table;
    Pile known[4][4]{}, tastes[4];
    int opening_rounds[4];
    std::vector<Lesson> lessons[4];
};


// master_bot's features.py, network.py and judge.py. UNITS, LEVELS and SCALE come from there.
#pragma once
#include <cmath>
#include <cstring>
#include <vector>

#include "turn.hpp"

// The hidden layer, in chunks that each fill a vector register.
template <class Number>
struct Units {
    typedef Number Chunk __attribute__((vector_size(64), aligned(2)));
    static constexpr int LANES = 64 / sizeof(Number), CHUNKS = UNITS / LANES;
    Chunk chunks[CHUNKS];

    void operator+=(const Units& other) {
        for (int chunk = 0; chunk < CHUNKS; chunk++) chunks[chunk] += other.chunks[chunk];
    }
    // The active units of the first half, less those of the second.
    auto output() const {
        Chunk sum{};
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            Chunk active = chunks[chunk] > 0 ? chunks[chunk] : Chunk{};
            sum += chunk < CHUNKS / 2 ? active : -active;
        }
        Number lanes[LANES];
        std::memcpy(lanes, &sum, sizeof sum);
        return std::accumulate(lanes, lanes + LANES, +Number{});
    }
};
using Row = Units<int16_t>;

constexpr int SUPPLY_WIDTH = 3;
inline int race_width(int players) { return 11 + 6 * (players - 1); }
inline int supply_start(int players) { return CIV_DOMAINS * race_width(players); }
inline int discard_start(int players) { return supply_start(players) + CIV_DOMAINS * SUPPLY_WIDTH; }
inline int feature_count(int players) { return discard_start(players) + CIV_DOMAINS + 6 + players; }

// The mover's last draw of the turn.
struct Draw {
    int kept, drawn, left, stage;
    explicit Draw(const Position& at) : kept(total(at.hands[0])) {
        drawn = std::max(0, at.hand_limit - kept);
        left = at.cards_left() - drawn;
        if (left <= 0) left = kept = drawn = 0;
        stage = (left < 44) + (left < 16);
    }
};

template <class Emit>
void race(const Position& at, const Draw& draw, int domain, Emit&& emit) {
    int best_rival = 0, stage = draw.stage;
    for (int rival = 1; rival < at.players; rival++)
        best_rival = std::max<int>(best_rival, at.areas[rival][domain]);
    int area = at.areas[0][domain], hand = draw.left ? at.hands[0][domain] : 0;
    int progress = 8 - at.missing(0, domain), lead = area - best_rival + 4;
    int most = std::max({1, area, best_rival});
    emit({area, hand, area + hand, progress, progress + hand, lead, lead + hand, (stage == 1) * lead,
          (stage == 2) * lead, (stage == 2) * (lead + hand), (area == most) * (1 + stage)});
    for (int rival = 1; rival < at.players; rival++) {
        area = at.areas[rival][domain], hand = at.hands[rival][domain];
        progress = 8 - at.missing(rival, domain);
        emit({area, progress, at.embargoes[rival][domain] ? 1 + progress : 0, hand,
              hand ? progress + hand : 0, (area == most) * (1 + stage)});
    }
}

template <class Emit>
void supplies(const Position& at, Emit&& emit) {
    for (int domain = 0; domain < CIV_DOMAINS; domain++) {
        int seen = at.discard[domain], printed = 0, so_far = 0;
        for (int who = 0; who < at.players; who++) {
            seen += at.hands[who][domain] + at.areas[who][domain];
            if (domain == CIV_ECONOMY) seen += total(at.embargoes[who]);
            if (domain == CIV_POLITICS) seen += total(at.democracies[who]);
        }
        for (int age = 0; age < 3; age++)
            printed += AGES[age][domain], so_far += (age <= at.age()) * AGES[age][domain];
        emit({printed - seen, printed - seen - 9, so_far - seen});
    }
}

template <class Emit>
void discard_and_tempo(const Position& at, const Draw& draw, Emit&& emit) {
    for (int cards : at.discard) emit({cards});
    emit({draw.left, draw.left / 4, draw.left / 10, draw.left ? 0 : 1 + at.true_seat, at.true_seat, draw.drawn,
          draw.kept + draw.drawn});
    for (int rival = 1; rival < at.players; rival++) emit({at.hand_sizes[rival]});
}

inline void write_features(const Position& at, uint8_t* levels) {
    auto write = [&](std::initializer_list<int> features) {
        for (int level : features) *levels++ = std::clamp(level, 0, LEVELS - 1);
    };
    for (int domain = 0; domain < CIV_DOMAINS; domain++) race(at, Draw(at), domain, write);
    supplies(at, write);
    discard_and_tempo(at, Draw(at), write);
}

class Judge {
  public:
    explicit Judge(const Row* rows) : rows(rows), cache(CIV_DOMAINS * 256) {}

    // To be called whenever the mover has seen new cards.
    void look_at(const Position& at) {
        supply = Row{};
        supplies(at, Adder{supply, rows + supply_start(at.players) * LEVELS});
    }

    float value(const Position& at) {
        if (at.won()) return 1;
        bool last = at.true_seat == at.players - 1 && (at.round == ROUND_LIMIT || !Draw(at).left);
        return last ? score(at, 0) + estimate(at) / 1000 : estimate(at);
    }

    __attribute__((flatten)) float estimate(const Position& at) {
        Draw draw(at);
        Row hidden = supply;
        discard_and_tempo(at, draw, Adder{hidden, rows + discard_start(at.players) * LEVELS});
#pragma GCC unroll 6
        for (int domain = 0; domain < CIV_DOMAINS; domain++) hidden += race_row(at, draw, domain);
        return 1 / (1 + std::exp(-hidden.output() / float{SCALE}));
    }

  private:
    struct Adder {
        Row& sum;
        const Row* rows;
        void operator()(std::initializer_list<int> features) {
#pragma GCC unroll 16
            for (int level : features) sum += rows[std::clamp(level, 0, LEVELS - 1)], rows += LEVELS;
        }
    };
    struct Cached {
        Row row;
        uint64_t key;
    };

    const Row& race_row(const Position& at, const Draw& draw, int domain) {
        uint64_t key = 1 + 2 * draw.stage + !draw.left;
        for (int who = 0; who < at.players; who++)
            key = key << 15 | at.hands[who][domain] << 10 | at.areas[who][domain] << 6 |
                  at.democracies[who][domain] << 2 | at.embargoes[who][domain];
        Cached& cached = cache[domain * 256 + (key * 0x9E3779B97F4A7C15 >> 56)];
        if (cached.key != key) {
            cached = {Row{}, key};
            race(at, draw, domain, Adder{cached.row, rows + domain * race_width(at.players) * LEVELS});
        }
        return cached.row;
    }

    const Row* rows;
    Row supply;
    std::vector<Cached> cache;
};

// master_bot's lines.py and planner.py, at a small effort.
#pragma once
#include <random>

#include "judge.hpp"

struct Line {
    float value;
    Position at;
    bool operator<(const Line& other) const { return value < other.value; }
};
using Lines = std::vector<Line>;

inline Lines first_plays(Judge& judge, const Position& at) {
    Lines lines;
    auto keep = [&](const Position& next) { lines.push_back({judge.value(next), next}); };
    finish_steps(at, keep);
    return lines;
}

// The best line from `beam`. `seen`, if given, gets all the lines that were tried.
template <bool permanent_only>
Line extend(Judge& judge, Lines beam, size_t width, float slack, Lines* seen = nullptr) {
    Line best = *std::max_element(beam.begin(), beam.end());
    while (!beam.empty() && best.value < 1) {
        std::sort(beam.rbegin(), beam.rend());
        auto same = [](const Line& one, const Line& other) { return one.value == other.value; };
        beam.erase(std::unique(beam.begin(), beam.end(), same), beam.end());
        beam.resize(std::min(width, beam.size()));
        Lines promising;
        for (const Line& parent : beam) {
            auto consider = [&](const Position& next) {
                float value = judge.value(next);
                if (seen) seen->push_back({value, next});
                if (value > parent.value - slack && value != parent.value) promising.push_back({value, next});
                if (value > best.value) best = {value, next};
            };
            one_more_effect<permanent_only>(parent.at, consider);
        }
        beam = std::move(promising);
    }
    return best;
}

// Takes a gamble that brings `cards`, and parts with as many. Target 0 stands for discovery.
inline Line gamble(Judge& judge, Position at, int target, const Pile& cards) {
    if (target) {
        std::copy(cards.begin(), cards.end(), at.hands[target]);
        EACH_RIVAL(rival, &at) EACH_DOMAIN(domain)
            at.told[rival][domain] = rival == target ? at.told[rival][domain] + cards[domain] : 0;
    } else {
        lay_out(cards.data(), at.deck + at.drawn);
    }
    at = at.after(action_of(target ? CIV_INQUISITION : CIV_DISCOVERY, 0, target, 0));
    judge.look_at(at);

    Line best;
    auto consider = [&](const Position& next) {
        if (float value = judge.value(next); value > best.value) best = {value, next};
    };
    for (; at.steps > 2 && total(at.hands[0]) - at.steps > 2; at = best.at) {
        best.value = -1;
        for (CivAction action : Actions(at)) consider(at.after(action));
    }
    best.value = -1;
    finish_steps(at, consider);
    return best;
}

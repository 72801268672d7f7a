// master_bot's lines.py and planner.py, at a small effort.
#pragma once
#include <random>
#include <string>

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
    finish_steps(at, at.playable() ? "p" : "", keep);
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
                Line line{judge.value(next), next};
                if (seen) seen->push_back(line);
                if (line.value > parent.value - slack && line.value != parent.value)
                    promising.push_back(line);
                best = std::max(best, line);
            };
            permanent_only ? permanent_effects(parent.at, consider) : sure_effects(parent.at, consider);
        }
        beam = std::move(promising);
    }
    return best;
}

// Takes a gamble that brings `cards`, and parts with as many. Target 0 stands for discovery.
inline Line gamble(Judge& judge, Position at, int target, const Pile& cards) {
    at.pay(target ? RELIGION : SCIENCE);
    int owed = size(cards);
    for (int domain = 0; domain < DOMAINS; domain++) at.hands[0][domain] += cards[domain];
    if (target) {
        at.give_to = target, at.hands[target] = {};
        for (int rival = 1; rival < at.players; rival++)
            for (int domain = 0; domain < DOMAINS; domain++)
                at.told[rival][domain] = rival == target ? at.told[rival][domain] + cards[domain] : 0;
    } else {
        at.cards_left -= owed;
    }
    judge.look_at(at);

    Line best;
    auto consider = [&](const Position& next) { best = std::max(best, {judge.value(next), next}); };
    const char step = target ? 'g' : 'd';
    for (; owed > 2 && size(at.hands[0]) - owed > 2; owed--, at = best.at) {
        best.value = -1;
        finish_steps(at, target ? "g" : "d", consider);
    }
    best.value = -1;
    finish_steps(at, std::string(owed, step).c_str(), consider);
    return best;
}

// A CIV bot that searches, with the model in native/. Read native/civ.h first.
// To build it yourself: c++ -O2 -std=c++20 main.cpp -x c native/civ.c

#include <algorithm>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "native/civ.h"

// For each decision. It counts games and not seconds, so that a game can be repeated.
constexpr int PLAYOUTS = 1000;
// Estimates are noisy, so the tactician's own choice gets this much extra.
constexpr double HEAD_START = 0.05;

// Try each action in many guesses at the hidden cards, and let the tactician finish the game.
// Start here: stop trying actions that are clearly worse, or grow a tree.
CivAction choose(const CivView& view, CivRandom& random) {
    CivAction legal[CIV_MAX_ACTIONS];
    const int count = civ_legal(&view.game, legal);
    std::vector<double> totals(count);
    CivGame guess;
    for (int done = 0; count > 1 && done < PLAYOUTS && civ_sample(&guess, &view, &random); done += count) {
        CivAction usual = civ_tactician_policy(&guess, &random);
        for (int index = 0; index < count; index++) {
            CivGame game = guess;
            double scores[CIV_MAX_PLAYERS];
            civ_apply(&game, legal[index]);
            civ_playouts(&game, 1, civ_tactician_policy, &random, scores);
            totals[index] += scores[guess.seat] + HEAD_START * !std::memcmp(&usual, &legal[index], sizeof usual);
        }
    }
    return legal[std::ranges::max_element(totals) - totals.begin()];
}

// The protocol: one JSON object a line, in and out.
int main() {
    int seat = 0;
    CivRandom random = 0;
    CivView view;
    for (std::string line; std::getline(std::cin, line);) {
        if (line.find("\"bot_seed\"") != line.npos) {
            seat = civ_read_number(line.c_str(), "seat");
            random = civ_read_number(line.c_str(), "bot_seed");
            std::cout << R"({"ready":true})" << std::endl;
        } else if (civ_read_view(&view, line.c_str(), seat)) {
            char name[CIV_MAX_NAME];
            std::cout << R"({"id":)" << civ_read_number(line.c_str(), "id") << R"(,"action":")"
                      << civ_name(choose(view, random), name) << R"("})" << std::endl;
        }
    }
}

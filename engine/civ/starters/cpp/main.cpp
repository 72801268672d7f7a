// A CIV bot. Its play is all in `choose`.
// It needs nlohmann/json (on Debian and Ubuntu, nlohmann-json3-dev): c++ -std=c++20 main.cpp

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <vector>

using nlohmann::json;

// Return one of `legal`. What you write to std::cerr goes to your log.
std::string choose(const json& view, const std::vector<std::string>& legal, int seat,
                   std::mt19937& rng) {
    const json& area = view["players"][seat]["area"];

    // Build the largest domain, with chance deciding between equals.
    std::vector<std::string> domains;
    for (const auto& action : legal) {
        if (action.starts_with("play ")) domains.push_back(action.substr(action.find(' ') + 1));
    }
    if (!domains.empty()) {
        std::ranges::shuffle(domains, rng);
        auto cards = [&](const std::string& domain) { return area[domain].get<int>(); };
        return "play " + std::ranges::max(domains, {}, cards);
    }

    // Start here: this bot never uses an effect. Try "holy_book" whenever it is legal.
    return legal.front();  // "end", whenever the turn may end
}

// `hegemon new` puts the protocol here.

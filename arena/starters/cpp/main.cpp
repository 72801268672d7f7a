// A bot for any game. Its play is all in `choose`.
// It needs nlohmann/json (on Debian and Ubuntu, nlohmann-json3-dev): c++ -std=c++20 main.cpp

#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <string>

using nlohmann::json;

// Return an action. What you write to std::cerr goes to your log.
// If the game has too many actions to list, `legal` holds one example, and you may make your own.
json choose(const json& view, const json& legal, int seat, std::mt19937& rng) {
    // Start here: this bot plays at random. The game's rules say what is in `view`.
    return legal[rng() % legal.size()];
}

// The protocol: one JSON object a line, in and out.
int main() {
    int seat = 0;
    std::mt19937 rng;
    for (std::string line; std::getline(std::cin, line);) {
        const json message = json::parse(line);
        if (message["type"] == "start") {
            seat = message["seat"];
            rng.seed(message["bot_seed"].get<unsigned>());  // so that a game can be repeated
            std::cout << json{{"ready", true}} << std::endl;
        } else if (message["type"] == "decide") {
            json legal = message["legal"];
            if (legal.is_null()) legal.push_back(message["example"]);
            const json action = choose(message["view"], legal, seat, rng);
            std::cout << json{{"id", message["id"]}, {"action", action}} << std::endl;
        }
    }
}

// Players take 1 to 3 stones, and the last stone wins. Change this into your own game.
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <string>

using nlohmann::json;
using std::string, std::to_string;

json hear() {
    string line;
    if (!std::getline(std::cin, line)) std::exit(0);
    return json::parse(line);
}

// Only messages may go to stdout, each flushed. Use std::cerr for anything else.
void say(const json& message) { std::cout << message << std::endl; }

string picture(int stones) {
    string svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 50'>";
    for (int at = 0; at < stones; at++)
        svg += "<circle r='4' fill='peru' cx='" + to_string(at % 10 * 10 + 5) + "' cy='" +
               to_string(at / 10 * 10 + 5) + "'/>";
    return svg + "</svg>";
}

int main() {
    json start = hear();
    string seed = start["seed"];
    std::seed_seq seeds(seed.begin(), seed.end());
    std::mt19937 random(seeds);  // take all chance from this
    int stones = start["options"]["stones"].get<int>() + random() % 4;

    for (int seat = 0;; seat = 1 - seat) {
        string key = to_string(seat);
        json ask = {{"text", to_string(stones) + "\n"}, {"lines", 1}};
        say({{"ask", {{key, ask}}}, {"picture", picture(stones)}});

        // A bot that has crashed or is late gives "fault" in place of "text".
        string answer = hear()["answers"][key].value("text", "");
        answer.erase(answer.find_last_not_of(" \n") + 1);
        int taken = answer.size() == 1 ? answer[0] - '0' : 0;
        if (taken < 1 || taken > 3 || taken > stones) {
            json faults = {{key, "take 1 to 3 of the stones that are left"}};
            say({{"faults", faults}, {"scores", {seat, 1 - seat}}});
            return 0;
        }
        stones -= taken;
        if (stones == 0) {
            say({{"scores", {1 - seat, seat}}, {"picture", picture(0)}});
            return 0;
        }
    }
}

#include <iostream>
#include <nlohmann/json.hpp>

int main() {
    int n = nlohmann::json::parse(std::cin)["n"];
    std::cout << nlohmann::json{{"n", n + 1}} << std::endl;
}

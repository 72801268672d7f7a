// house:perfect. Each file or folder in bots/ is a house bot, in any language.
#include <algorithm>
#include <iostream>

int main() {
    for (int stones; std::cin >> stones;) std::cout << std::max(stones % 4, 1) << std::endl;
}

compile_all c++ c++ '\.(cpp|cc|cxx)$' -std=gnu++20

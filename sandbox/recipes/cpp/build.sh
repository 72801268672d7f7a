compile_all c++

libraries=-lm
if echo 'int main(void) { return 0; }' | cc -x c - -lcjson -o "$TMPDIR/probe" 2>/dev/null; then
    libraries="-lm -lcjson"
fi
compile_all cc $libraries

# Shared by C and C++: `compile_all COMPILER LANGUAGE FILE_PATTERN FLAGS...` builds the entry with
# every other source that has no main() of its own and is not #included.
compile_all() {
    compiler=$1 language=$2 pattern=$3
    shift 3
    flags=$*

    # Line by line, so that a program which forgets to flush is still heard.
    cat > "$TMPDIR/line-buffered" <<'C'
#include <stdio.h>
__attribute__((constructor)) static void line_buffered(void) { setvbuf(stdout, 0, _IOLBF, 0); }
C
    set -- "$TMPDIR/line-buffered" "./$ENTRY"
    find . -type f | grep -E "$pattern" | sort > "$TMPDIR/sources"
    grep -rhI '# *include' . > "$TMPDIR/includes" || true
    while IFS= read -r file; do
        if [ "$file" != "./$ENTRY" ] && ! grep -Eq '^(int|void) +main *\(' "$file" &&
            ! grep -Fq -e "\"${file##*/}\"" -e "/${file##*/}\"" "$TMPDIR/includes"; then
            set -- "$@" "$file"
        fi
    done < "$TMPDIR/sources"
    $compiler -O2 -pthread -I. -Iinclude -o "$OUT/.build/program" -x "$language" "$@" $flags
}

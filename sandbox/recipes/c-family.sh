# Shared by C and C++: `compile_all COMPILER LIBRARIES...` builds the entry with every other source
# that has no main() of its own and is not #included. If that does not link, tests, stale copies and
# all the rest count only as far as the program calls them.
compile_all() {
    compiler=$1
    shift
    libraries=$*
    case $ENTRY in
        *.c) language=c own='\.c$' ;;
        *) language=c++ own='\.(cpp|cc|cxx)$' ;;
    esac
    [ "$compiler" = c++ ] || language=c own='\.c$'
    mkdir "$TMPDIR/linked" "$TMPDIR/spare" "$TMPDIR/on-demand"
    find_headers
    find_definitions >> "$TMPDIR/headers"

    # Line by line, so that a program which forgets to flush is still heard.
    cat > "$TMPDIR/line-buffered" <<'C'
#include <stdio.h>
__attribute__((constructor)) static void line_buffered(void) { setvbuf(stdout, 0, _IOLBF, 0); }
C
    compile c "$TMPDIR/line-buffered" "$TMPDIR/line-buffered.o"
    compile $language "./$ENTRY" "$TMPDIR/entry.o"

    grep -rhI '# *include' "$TOP" > "$TMPDIR/includes" || true
    list_files | grep -E '\.(c|cpp|cc|cxx)$' > "$TMPDIR/sources" || true
    : > "$TMPDIR/unused"
    count=1000
    while IFS= read -r path; do
        file=$TOP/$path count=$((count + 1))
        if [ "$file" -ef "./$ENTRY" ] || grep -Eq "$TEST_FRAMEWORK" "$file"; then
            continue
        elif ! matches "$own" "$path" || grep -Eq '^(int|void) +main *\(' "$file" ||
            grep -Fq -e "\"${file##*/}\"" -e "/${file##*/}\"" "$TMPDIR/includes"; then
            printf '%s\n' "$file" >> "$TMPDIR/unused"
        elif matches "$SPARE_PATH" "$path"; then
            compile_part $language "$file" "$TMPDIR/spare/$count.o" 2>> "$TMPDIR/errors" || true
        else
            compile_part $language "$file" "$TMPDIR/linked/$count.o"
        fi
    done < "$TMPDIR/sources"
    link_program $(objects linked spare) 2> /dev/null && return

    # From an archive, the linker takes only what the program calls.
    while IFS= read -r file; do
        count=$((count + 1))
        # A .c file may have been written for either compiler.
        for language in c c++; do
            [ $language = c++ ] || matches '\.c$' "$file" || continue
            [ $language = c ] || [ "$compiler" = c++ ] || continue
            compile_part $language "$file" "$TMPDIR/on-demand/$count$language.o" \
                2>> "$TMPDIR/errors" || true
        done
    done < "$TMPDIR/unused"
    archive=
    if [ -n "$(objects on-demand spare)" ]; then
        archive=rest.a
        (cd "$TMPDIR" && ar rcs $archive $(objects on-demand spare))
    fi
    link_program $(objects linked) $archive && return
    [ ! -s "$TMPDIR/errors" ] || { echo "Files that were left out said:" && cat "$TMPDIR/errors"; }
    return 1
}

TEST_FRAMEWORK='# *include *[<"]((gtest|gmock|catch2|benchmark|criterion|CUnit|boost/test)/|catch\.hpp)'

matches() { printf '%s\n' "$2" | grep -Eq "$1"; }

objects() { (cd "$TMPDIR" && find "$@" -name '*.o' | sort); }

# A header is looked for beside the entry and above it, then in the system, then in the folders
# that CMake or make is told about, and last in all other folders.
find_headers() {
    (cd "$TOP" && find . -type d | sed 's|^\./||' | sort) > "$TMPDIR/folders"
    find "$TOP" -type f \( -name CMakeLists.txt -o -iname makefile \) -exec cat {} + |
        tr -s ' \t\r()"' '\n' | sed 's|^-I||; s|^\${[A-Z_]*}/||; s|^\./||; s|/$||' > "$TMPDIR/words"
    {
        above=.
        until [ "$above" -ef "$TOP" ]; do
            printf '%s\n' "-I$above" "-I$above/include"
            above=$above/..
        done
        printf '%s\n' "-I$TOP" "-I$TOP/include"
        {
            grep -Fxf "$TMPDIR/words" "$TMPDIR/folders" || true
            sed 's|$|/|' "$TMPDIR/folders" | grep -Ev "$SPARE_PATH" || true
        } | sed "s|[\\\\\"' ]|\\\\&|g; s|^|-idirafter $TOP/|"
    } > "$TMPDIR/headers"
}

# The macros that the top CMakeLists.txt defines, unless they depend on a condition or a variable.
find_definitions() {
    [ -f "$TOP/CMakeLists.txt" ] || return 0
    sed 's/#.*//' "$TOP/CMakeLists.txt" | tr '\t\r\n)' '   \n' | awk '
        { sub(/\(/, " "); command = tolower($1) }
        command ~ /^(if|function|macro)$/ { depth++ }
        command ~ /^end(if|function|macro)$/ { depth-- }
        command == "target_compile_definitions" { if (tolower($2) ~ /test|bench/) next; $2 = "PUBLIC" }
        !depth && command ~ /^(add|add_compile|target_compile)_definitions$/ {
            for (i = 2; i <= NF; i++) {
                word = $i
                sub(/^-D/, "", word)
                if (word ~ /^[A-Za-z_][A-Za-z0-9_]*(=[-+.A-Za-z0-9_]*|="[-.\/A-Za-z0-9_]*")?$/ &&
                    word !~ /^(PUBLIC|PRIVATE|INTERFACE)$/) print "\047-D" word "\047"
            }
        }'
}

compile() {
    standard=
    [ "$1" = c ] || standard=-std=gnu++20
    $compiler -O2 -pthread $standard "@$TMPDIR/headers" -x "$1" -c "$2" -o "$3"
}

compile_part() {
    compile "$@" || return
    if nm "$3" | grep -Eq ' T _?main$'; then rm "$3"; fi
}

link_program() {
    (cd "$TMPDIR" && $compiler -pthread -o "$OUT/.build/program" line-buffered.o entry.o "$@" $libraries)
}


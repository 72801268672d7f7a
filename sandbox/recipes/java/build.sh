enter_copy

# javac refuses a byte-order mark, and a public class in a file of another name.
mark=$(printf '\357\273\277')
find "$TOP" -name '*.java' -exec env LC_ALL=C sed -i.original "1s/^$mark//" {} +
class=$(sed -nE 's/^public +(final +|abstract +)*(class|record|enum|interface) +([^ {(<[:cntrl:]]+).*/\3/p' "./$ENTRY" | head -n 1)
if [ -z "$class" ] && grep -Fqw "class ${ENTRY%.java}" "./$ENTRY"; then class=${ENTRY%.java}; fi
class=${class:-Main}
package=$(sed -nE 's/^package +([^ ;]+).*/\1/p' "./$ENTRY" | head -n 1 | tr . /)
[ -e "$class.java" ] || mv "./$ENTRY" "$class.java"

jars=$({ find "$TOP" -name '*.jar'; ls /usr/share/java/gson.jar; } 2>/dev/null | tr '\n' :)
resources=$(find "$TOP" -type d -name resources ! -path '*/test/*' | sed 's/^/:/' | tr -d '\n')
source_root=$(printf '%s\n' "$package" | sed 's|[^/][^/]*|..|g')
classes="$OUT/.build/classes"
compile() {
    rm -rf "$classes"
    sed "s|^|$TOP/|" "$1" | tr '\n' '\0' |
        xargs -0 javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData \
            -encoding UTF-8 -proc:none -cp "$jars.:./$source_root" -d "$classes"
}

# A name is only a hint, so tests and stale copies are left out only if they are in the way.
list_files | grep '\.java$' > "$TMPDIR/all"
while IFS= read -r path; do
    if [ "$TOP/$path" -ef "$class.java" ] || ! {
        printf '%s\n' "$path" | grep -Eq "$SPARE_PATH|[- ][^/]*$" ||
            grep -Eq '^import +(static +)?org\.(junit|testng|openjdk\.jmh)' "$TOP/$path"
    }; then printf '%s\n' "$path"; fi
done < "$TMPDIR/all" > "$TMPDIR/needed"
if cmp -s "$TMPDIR/all" "$TMPDIR/needed" || ! compile "$TMPDIR/all" 2> /dev/null; then
    compile "$TMPDIR/needed"
fi

# The class of the entry's name if it has a main method, or else the first that has.
cd "$classes"
find . -name '*.class' -exec grep -lF '([Ljava/lang/String;)V' {} + | sort > "$TMPDIR/mains" || true
main=$({ grep -Fx "./${package:+$package/}$class.class" "$TMPDIR/mains" || true; cat "$TMPDIR/mains"; } | sed 's|^\./||; s|\.class$||; s|/|.|g' | head -n 1)
if [ -z "$main" ]; then
    echo "No class has a method 'public static void main(String[] args)'."
    exit 1
fi
printf '%s\n' -Dfile.encoding=UTF-8 -cp "\".build/classes:$jars.$resources\"" "$main" > "$OUT/.build/arguments"

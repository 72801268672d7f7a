cp -R . "$TMPDIR/source"
cd "$TMPDIR/source"

# javac refuses a byte-order mark, and a public class in a file of another name.
mark=$(printf '\357\273\277')
find . -name '*.java' -exec env LC_ALL=C sed -i.original "1s/^$mark//" {} +
class=$(sed -nE 's/^public +(final +|abstract +)*(class|record|enum|interface) +([^ {(<[:cntrl:]]+).*/\3/p' "./$ENTRY" | head -n 1)
class=${class:-Main}
[ -e "$class.java" ] || mv "./$ENTRY" "$class.java"

jars=$({ find . -name '*.jar'; ls /usr/share/java/gson.jar; } 2>/dev/null | tr '\n' :)
classes="$OUT/.build/classes"
find . -name '*.java' -exec javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData \
    -encoding UTF-8 -proc:none -cp "$jars" -d "$classes" {} +

# The class of the entry's name if it has a main method, or else the first that has.
cd "$classes"
find . -name '*.class' -exec grep -lF '([Ljava/lang/String;)V' {} + | sort > "$TMPDIR/mains" || true
main=$({ grep -F "/$class.class" "$TMPDIR/mains" || true; cat "$TMPDIR/mains"; } | sed 's|^\./||; s|\.class$||; s|/|.|g' | head -n 1)
if [ -z "$main" ]; then
    echo "No class has a method 'public static void main(String[] args)'."
    exit 1
fi
printf '%s\n' -Dfile.encoding=UTF-8 -cp "\".build/classes:$jars.\"" "$main" > "$OUT/.build/arguments"

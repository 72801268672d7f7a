enter_copy
# Go ignores files with names like _bot.go or bot_test.go.
[ -e main.go ] || { mv "./$ENTRY" main.go && ENTRY=main.go; }

export GOCACHE="$TMPDIR/cache" GOPATH="$TMPDIR/go" GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0

# `go mod init` writes its own version, and an older Go refuses that even if the code would build.
installed=$(cd / && go env GOVERSION | sed -E 's/^go1\.([0-9]+).*/\1/')
find "$TOP" -name go.mod -o -name go.work -o -name modules.txt | while IFS= read -r file; do
    awk -v installed="$installed" '
        /^toolchain / { next }
        /^(go|##.* go) 1\./ {
            match($0, /go 1\.[0-9a-z.]+/)
            split(substr($0, RSTART), version, ".")
            if (version[2] + 0 >= installed) sub(/go 1\.[0-9a-z.]+/, "go 1." installed)
        }
        { print }' "$file" > "$TMPDIR/edited"
    cp "$TMPDIR/edited" "$file"
done
[ -f "$(go env GOMOD)" ] || go mod init bot 2>/dev/null

build() { go build -buildvcs=false -o "$OUT/.build/program" .; }
build 2> /dev/null && exit

# Once more, without the other programs and the stale copies beside the entry.
for file in *.go; do
    if [ "$file" != "$ENTRY" ] &&
        { grep -q '^func main()' "./$file" || printf '%s\n' "$file" | grep -Eq "$SPARE_PATH"; }; then
        mv "./$file" "$TMPDIR/left-out"
        echo "Left out: $file"
    fi
done > "$TMPDIR/notes"
build || { cat "$TMPDIR/notes" && exit 1; }

package=.
until [ -f "$package/Cargo.toml" ] || [ "$package" -ef "$TOP" ]; do package=$package/..; done
uses() { grep -rqE --include='*.rs' "$1" "$TOP"; }
if [ ! -f "$package/Cargo.toml" ] && ! uses 'serde(_json)?::'; then
    rustc --edition 2021 -O -C strip=debuginfo --crate-name program \
        -o "$OUT/.build/program" "./$ENTRY" 2> "$TMPDIR/errors" && exit
    uses 'rand::' || { cat "$TMPDIR/errors" && exit 1; }
fi

# Under Landlock chmod does nothing, so what GNU ld writes cannot be run, as Cargo must run a build
# script. A copy of a program can be run from the start, whatever is then written over it.
touch "$TMPDIR/probe" && chmod +x "$TMPDIR/probe"
if [ ! -x "$TMPDIR/probe" ]; then
    mkdir "$TMPDIR/bin" && cp /bin/sh "$TMPDIR/bin/cc"
    cat > "$TMPDIR/bin/cc" <<'SH'
#!/bin/sh
PATH=${PATH#*:}
cc "$@" || exit
while [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done
[ "$1" != -o ] || [ ! -f "$2" ] || { cp /bin/sh "$2.x" && cat "$2" > "$2.x" && mv "$2.x" "$2"; }
SH
    PATH=$TMPDIR/bin:$PATH
fi

enter_copy
binary=$(printf '%s\n' "$PWD/$ENTRY" | sed -nE 's#.*/src/bin/([^/]+)(/main)?\.rs$#\1#p')
if [ -f "$package/Cargo.toml" ]; then
    cd "$package"
else
    binary=program
    [ "$ENTRY" = main.rs ] || mv "./$ENTRY" main.rs
    cat > Cargo.toml <<'TOML'
package = { name = "program", version = "0.0.0", edition = "2021" }
bin = [{ name = "program", path = "main.rs" }]
[dependencies]
TOML
    {
        ! uses 'serde(_json)?::' ||
            printf '%s\n' 'serde = { version = "1", features = ["derive"] }' 'serde_json = "1"'
        ! uses 'rand::' || uses 'mod rand' || echo 'rand = "0.8"'
    } >> Cargo.toml
fi
setting() { sed -nE "s/^ *$1 *= *[\"']([^\"']+).*/\1/p" Cargo.toml | head -n 1; }
binary=${binary:-$(setting default-run)}

# Cargo looks for development dependencies even when it does not build them.
find "$TMPDIR/source" -name vendor -prune -o -name Cargo.toml -print | while IFS= read -r file; do
    awk '/^ *\[/ { skip = /^ *\[(.*\.)?dev[-_]dependencies[].]/ } !skip' "$file" > "$TMPDIR/edited"
    cp "$TMPDIR/edited" "$file"
done

# Crates come from Debian's packages, in whatever version those have, unless they are vendored.
export CARGO_HOME="$TMPDIR/cargo"
mkdir "$CARGO_HOME"
take_crates_from() {
    printf '%s\n' 'source.crates-io.replace-with = "offline"' "source.offline.directory = '$1'" \
        > "$CARGO_HOME/config.toml"
}
vendored=$(find "$TMPDIR/source" -name .cargo-checksum.json | sort | head -n 1)
if [ -n "$vendored" ]; then
    grep -rqs --include=config --include=config.toml replace-with "$TMPDIR/source" ||
        take_crates_from "${vendored%/*/*}"
elif [ -d /usr/share/cargo/registry ]; then
    find "$TMPDIR/source" -name Cargo.lock -exec rm {} +
    take_crates_from /usr/share/cargo/registry
    # `cargo add` asks for at least the newest release, and Debian's is older.
    find "$TMPDIR/source" -name Cargo.toml | while IFS= read -r file; do
        sed -E -e '/^ *serde(_json|_derive)? *=/s/"[=^~]?1\.[0-9.]+"/"1"/' \
            -e '/^ *rand *=/s/"[=^~]?0\.8\.[0-9]+"/"0.8"/' "$file" > "$TMPDIR/edited"
        cp "$TMPDIR/edited" "$file"
    done
fi
cargo build --release --offline --quiet --jobs 2 --ignore-rust-version \
    --target-dir "$TMPDIR/target" ${binary:+--bin "$binary"}

find "$TMPDIR/target/release" -maxdepth 1 -type f -perm -u+x ! -name '*.so' > "$TMPDIR/binaries"
if [ "$(grep -c . "$TMPDIR/binaries")" = 1 ]; then
    cp "$(cat "$TMPDIR/binaries")" "$OUT/.build/program"
elif [ ! -f src/main.rs ] || ! cp "$TMPDIR/target/release/$(setting name)" "$OUT/.build/program" 2> /dev/null; then
    echo 'Cargo.toml must describe exactly one binary, or have default-run = "NAME" under [package].'
    echo "It describes:"
    sed 's|.*/|  |' "$TMPDIR/binaries"
    exit 1
fi

if [ "$ENTRY" != Cargo.toml ] && ! grep -rqE --include='*.rs' 'serde(_json)?::' .; then
    rustc --edition 2021 -O -C strip=debuginfo --crate-name program \
        -o "$OUT/.build/program" "./$ENTRY"
    exit
fi

cp -R . "$TMPDIR/source"
cd "$TMPDIR/source"
if [ "$ENTRY" != Cargo.toml ]; then
    [ "$ENTRY" = main.rs ] || mv "./$ENTRY" main.rs
    cat > Cargo.toml <<'TOML'
package = { name = "program", version = "0.0.0", edition = "2021" }
bin = [{ name = "program", path = "main.rs" }]
dependencies = { serde = { version = "1", features = ["derive"] }, serde_json = "1" }
TOML
fi

# Crates come from Debian's packages, in whatever version those have, unless they are vendored.
export CARGO_HOME="$TMPDIR/cargo"
if [ ! -d vendor ] && [ -d /usr/share/cargo/registry ]; then
    rm -f Cargo.lock
    mkdir "$CARGO_HOME"
    cat > "$CARGO_HOME/config.toml" <<'TOML'
source.crates-io.replace-with = "debian"
source.debian.directory = "/usr/share/cargo/registry"
TOML
fi
cargo build --release --offline --quiet --jobs 2 --target-dir "$TMPDIR/target"

find "$TMPDIR/target/release" -maxdepth 1 -type f -perm -u+x ! -name '*.so' > "$TMPDIR/binaries"
if [ "$(grep -c . "$TMPDIR/binaries")" != 1 ]; then
    echo "Cargo.toml must describe exactly one binary. It describes:"
    sed 's|.*/|  |' "$TMPDIR/binaries"
    exit 1
fi
cp "$(cat "$TMPDIR/binaries")" "$OUT/.build/program"

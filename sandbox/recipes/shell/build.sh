# As saved on Windows, a script has a byte-order mark and carriage returns, and bash takes neither.
mark=$(printf '\357\273\277') return=$(printf '\r')
LC_ALL=C sed "1s/^$mark//; s/$return\$//" "./$ENTRY" > "$OUT/$ENTRY"
cd "$OUT"
bash -O extglob -n "./$ENTRY"

cp -R . "$TMPDIR/source"
cd "$TMPDIR/source"
# Go ignores files with names like _bot.go or bot_test.go.
[ -e main.go ] || mv "./$ENTRY" main.go

export GOCACHE="$TMPDIR/cache" GOPATH="$TMPDIR/go" GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0
[ -e go.mod ] || go mod init bot 2>/dev/null
go build -buildvcs=false -o "$OUT/.build/program" .

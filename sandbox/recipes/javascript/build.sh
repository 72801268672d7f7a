node --check "./$ENTRY"

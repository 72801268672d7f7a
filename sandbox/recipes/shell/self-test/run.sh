jq --compact-output '{n: (.n + 1)}'

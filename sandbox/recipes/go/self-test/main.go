package main

import (
	"encoding/json"
	"os"
)

func main() {
	var question struct{ N int }
	json.NewDecoder(os.Stdin).Decode(&question)
	json.NewEncoder(os.Stdout).Encode(map[string]int{"n": question.N + 1})
}

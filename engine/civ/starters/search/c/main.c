// A CIV bot that searches, with the model in native/. Read native/civ.h first.
// To build it yourself: cc -O2 main.c native/civ.c

#define _POSIX_C_SOURCE 200809L // for getline
#include <stdio.h>
#include <string.h>

#include "native/civ.h"

// For each decision. It counts games and not seconds, so that a game can be repeated.
enum { PLAYOUTS = 1000 };
// Estimates are noisy, so the tactician's own choice gets this much extra.
static const double HEAD_START = 0.05;

// Try each action in many guesses at the hidden cards, and let the tactician finish the game.
// Start here: stop trying actions that are clearly worse, or grow a tree.
static CivAction choose(const CivView *view, CivRandom *random) {
    CivAction legal[CIV_MAX_ACTIONS];
    double totals[CIV_MAX_ACTIONS] = {0};
    int count = civ_legal(&view->game, legal), best = 0;
    CivGame guess;
    for (int done = 0; count > 1 && done < PLAYOUTS && civ_sample(&guess, view, random); done += count) {
        CivAction usual = civ_tactician_policy(&guess, random);
        for (int index = 0; index < count; index++) {
            CivGame game = guess;
            double scores[CIV_MAX_PLAYERS];
            civ_apply(&game, legal[index]);
            civ_playouts(&game, 1, civ_tactician_policy, random, scores);
            totals[index] += scores[guess.seat] + HEAD_START * !memcmp(&usual, &legal[index], sizeof usual);
        }
    }
    for (int index = 1; index < count; index++) {
        if (totals[index] > totals[best]) best = index;
    }
    return legal[best];
}

// The protocol: one JSON object a line, in and out.
int main(void) {
    char *line = NULL, name[CIV_MAX_NAME];
    size_t capacity = 0;
    int seat = 0;
    CivRandom random = 0;
    CivView view;
    while (getline(&line, &capacity, stdin) > 0) {
        if (strstr(line, "\"bot_seed\"")) {
            seat = civ_read_number(line, "seat");
            random = civ_read_number(line, "bot_seed");
            puts("{\"ready\":true}");
        } else if (civ_read_view(&view, line, seat)) {
            civ_name(choose(&view, &random), name);
            printf("{\"id\":%d,\"action\":\"%s\"}\n", civ_read_number(line, "id"), name);
        }
        fflush(stdout);
    }
}

// A bot for any game. Its play is all in `choose`. It needs only a compiler: cc main.c

#define _POSIX_C_SOURCE 200809L // for getline
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Points to where a JSON value starts in the text, or is NULL. atoi and atof read a number.
typedef const char *Json;
Json json_get(Json object, const char *key);
Json json_at(Json list, int index);
Json json_first(Json list);
Json json_next(Json item);
int json_count(Json list);
int json_length(Json value); // of its text
int json_is(Json value, const char *text);
char *json_string(Json value, char *buffer, int size);

// Return an action. What you print to stderr goes to your log.
// If the game has too many actions to list, `legal` is null. Return `example`, or your own text.
static Json choose(Json view, Json legal, Json example, int seat) {
    // Start here: this bot plays at random. The game's rules say what is in `view`.
    int count = json_count(legal);
    return count ? json_at(legal, rand() % count) : example;
}

// The protocol: one JSON object a line, in and out.
int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    int seat = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        if (json_is(json_get(line, "type"), "start")) {
            seat = atoi(json_get(line, "seat"));
            srand(atoi(json_get(line, "bot_seed"))); // so that a game can be repeated
            puts("{\"ready\":true}");
        } else if (json_is(json_get(line, "type"), "decide")) {
            Json legal = json_get(line, "legal"), example = json_get(line, "example");
            Json action = choose(json_get(line, "view"), legal, example, seat);
            int id = atoi(json_get(line, "id"));
            printf("{\"id\":%d,\"action\":%.*s}\n", id, json_length(action), action);
        }
        fflush(stdout);
    }
    free(line);
}

// `hegemon new` puts a JSON reader here.

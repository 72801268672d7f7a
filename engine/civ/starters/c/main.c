// A CIV bot. Its play is all in `choose`. It needs only a compiler: cc main.c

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

// Return one of `legal`. What you print to stderr goes to your log. CIV has no `example`.
static Json choose(Json view, Json legal, Json example, int seat) {
    Json area = json_get(json_at(json_get(view, "players"), seat), "area");

    // Build the largest domain, with chance deciding between equals.
    Json best = NULL;
    double best_value = -1;
    for (Json item = json_first(legal); item; item = json_next(item)) {
        char action[100];
        json_string(item, action, sizeof action);
        if (strncmp(action, "play ", strlen("play ")) != 0) continue;
        double value = atoi(json_get(area, action + strlen("play "))) + rand() / (RAND_MAX + 1.0);
        if (value > best_value) {
            best = item;
            best_value = value;
        }
    }
    if (best) return best;

    // Start here: this bot never uses an effect. Try "holy_book" whenever it is legal.
    return json_first(legal); // "end", whenever the turn may end
}

// `hegemon new` puts the protocol here.

// A CIV bot. Its play is all in `choose`.
// It needs cJSON (on Debian and Ubuntu, libcjson-dev): cc main.c -lcjson

#define _POSIX_C_SOURCE 200809L // for getline
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cJSON *get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// Return one of `legal`. What you print to stderr goes to your log.
static const char *choose(const cJSON *view, const cJSON *legal, int seat) {
    const cJSON *area = get(cJSON_GetArrayItem(get(view, "players"), seat), "area");

    // Build the largest domain, with chance deciding between equals.
    const char *best = NULL;
    double best_value = -1;
    const cJSON *item;
    cJSON_ArrayForEach(item, legal) {
        const char *action = item->valuestring;
        if (strncmp(action, "play ", strlen("play ")) != 0) continue;
        double value = get(area, action + strlen("play "))->valueint + rand() / (RAND_MAX + 1.0);
        if (value > best_value) {
            best = action;
            best_value = value;
        }
    }
    if (best) return best;

    // Start here: this bot never uses an effect. Try "holy_book" whenever it is legal.
    return cJSON_GetArrayItem(legal, 0)->valuestring; // "end", whenever the turn may end
}

// The protocol: one JSON object a line, in and out.
int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    int seat = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        cJSON *message = cJSON_Parse(line);
        const char *type = get(message, "type")->valuestring;
        if (strcmp(type, "start") == 0) {
            seat = get(message, "seat")->valueint;
            srand(get(message, "bot_seed")->valueint); // so that a game can be repeated
            puts("{\"ready\":true}");
        } else if (strcmp(type, "decide") == 0) {
            const char *action = choose(get(message, "view"), get(message, "legal"), seat);
            printf("{\"id\":%d,\"action\":\"%s\"}\n", get(message, "id")->valueint, action);
        }
        fflush(stdout);
        cJSON_Delete(message);
    }
    free(line);
}

// A bot for any game. Its play is all in `choose`.
// It needs cJSON (on Debian and Ubuntu, libcjson-dev): cc main.c -lcjson

#define _POSIX_C_SOURCE 200809L // for getline
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cJSON *get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// Return a new action, which the caller frees. What you print to stderr goes to your log.
// If the game has too many actions to list, `legal` holds one example, and you may make your own.
static cJSON *choose(const cJSON *view, const cJSON *legal, int seat) {
    // Start here: this bot plays at random. The game's rules say what is in `view`.
    return cJSON_Duplicate(cJSON_GetArrayItem(legal, rand() % cJSON_GetArraySize(legal)), 1);
}

// cJSON would round some numbers when it prints them, and a rounded action is not legal.
static void keep_all_digits(cJSON *item) {
    if (cJSON_IsNumber(item)) {
        item->type = cJSON_Raw;
        item->valuestring = malloc(32);
        snprintf(item->valuestring, 32, "%.17g", item->valuedouble);
    }
    for (cJSON *child = item->child; child; child = child->next) keep_all_digits(child);
}

static void answer(cJSON *message, int seat) {
    const cJSON *legal = get(message, "legal");
    if (cJSON_IsNull(legal)) {
        cJSON *examples = cJSON_AddArrayToObject(message, "examples");
        cJSON_AddItemToArray(examples, cJSON_DetachItemFromObject(message, "example"));
        legal = examples;
    }
    cJSON *action = choose(get(message, "view"), legal, seat);
    keep_all_digits(action);
    char *text = cJSON_PrintUnformatted(action);
    printf("{\"id\":%d,\"action\":%s}\n", get(message, "id")->valueint, text);
    free(text);
    cJSON_Delete(action);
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
            answer(message, seat);
        }
        fflush(stdout);
        cJSON_Delete(message);
    }
    free(line);
}

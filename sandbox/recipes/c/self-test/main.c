#include <cjson/cJSON.h>
#include <stdio.h>

int main(void) {
    char line[100];
    if (!fgets(line, sizeof line, stdin)) return 1;
    printf("{\"n\":%d}\n", cJSON_GetObjectItem(cJSON_Parse(line), "n")->valueint + 1);
}

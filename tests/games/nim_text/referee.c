// Nim for bots that read their seat once, and then the stones in each turn. They answer 1 to 3.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char line[4096];
    int stones = 11, seat = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!fgets(line, sizeof line, stdin)) return 1;
    puts("{\"ask\":{\"0\":{\"text\":\"0\\n\",\"lines\":0},\"1\":{\"text\":\"1\\n\",\"lines\":0}}}");
    if (!fgets(line, sizeof line, stdin)) return 1;
    for (;; seat = !seat) {
        printf("{\"ask\":{\"%d\":{\"text\":\"%d\\n\",\"lines\":1}}}\n", seat, stones);
        if (!fgets(line, sizeof line, stdin)) return 1;
        char *text = strstr(line, "\"text\":\"");
        int taken = text ? atoi(text + 8) : 0;
        if (taken < 1 || taken > 3 || taken > stones) {
            printf("{\"faults\":{\"%d\":\"take 1 to 3\"},\"scores\":[%d,%d]}\n", seat, seat, !seat);
            return 0;
        }
        if (!(stones -= taken)) {
            printf("{\"scores\":[%d,%d]}\n", !seat, seat);
            return 0;
        }
    }
}

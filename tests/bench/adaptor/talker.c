/* Usage: bench_talker server | bench_talker client ROUNDS
 *
 * The two programs of the `programs` row. They do as little as they can, so that what is measured
 * is Truce. The client locks, reads, writes and unlocks, and prints its round trips a second on
 * standard error. It is alone, so the server can grant every lock. */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *question, *extra, *answer, *args;
} cycle[] = {
    {"\"Lock\"", "", "\"Granted\"", ""},
    {"\"IsFree\"", "", "\"Square\"", "\"free\": true, \"owner\": 0"},
    {"\"Set\"", ", \"owner\": 1", "\"Done\"", ""},
    {"\"Unlock\"", "", "\"Released\"", ""},
};

static void serve(void)
{
    char line[256];

    while (fgets(line, sizeof line, stdin)) {
        for (size_t i = 0; i < G_N_ELEMENTS(cycle); i++)
            if (strstr(line, cycle[i].question))
                printf("{\"link\": 0, \"msg\": %s, \"args\": {%s}}\n", cycle[i].answer,
                       cycle[i].args);
        fflush(stdout);
    }
}

static void ask(int64_t rounds)
{
    int64_t start = g_get_monotonic_time();
    char line[256];

    for (int64_t round = 0; round < rounds; round++) {
        size_t i = (size_t)round % G_N_ELEMENTS(cycle);
        printf("{\"msg\": %s, \"args\": {\"x\": %d, \"y\": 7%s}}\n", cycle[i].question,
               (int)((size_t)round / G_N_ELEMENTS(cycle) % 32), cycle[i].extra);
        fflush(stdout);
        if (!fgets(line, sizeof line, stdin) || !strstr(line, cycle[i].answer))
            g_error("the work came out wrong");
    }
    fprintf(stderr, "%.0f\n", (double)rounds * G_USEC_PER_SEC / (g_get_monotonic_time() - start));
}

int main(int argc, char **argv)
{
    if (argc == 3)
        ask(g_ascii_strtoll(argv[2], NULL, 10));
    else
        serve();
    return 0;
}

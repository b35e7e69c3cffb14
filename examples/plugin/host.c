/* A program that runs store.ini inside itself, and then looks at the store. */
#include <inttypes.h>
#include <stdio.h>
#include <truce-system.h>

static void on_news(void *data, truce_news kind, const char *text)
{
    (void)data, (void)kind;
    fprintf(stderr, "%s\n", text);
}

int main(int argc, char **argv)
{
    truce_system *system = truce_system_new(NULL);
    truce_snapshot store;

    truce_system_load(system, argc > 1 ? argv[1] : "store.ini");
    truce_system_listen(system, TRUCE_NEWS_WARNING, on_news);
    truce_status status = truce_system_run(system);

    if (status == TRUCE_REFUSED)
        fprintf(stderr, "%s\n", truce_system_error(system));
    else if (truce_system_snapshot(system, "store", &store))
        printf("The store has %" PRId64 " items.\n", store.counters[0].value);
    truce_system_free(system);
    return (int)status;
}

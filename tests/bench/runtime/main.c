/* Usage: bench_runtime WORK COUNT THREADS
 *
 * Prints messages a second or, for the work `idle`, components in a MiB. */
#include <malloc.h>
#include <stdio.h>

#include "runtime/runtime.h"
#include "tests/bench/runtime/players.h"

enum { RING = 1000, SENDERS = 100, PAIRS = 8 };

static truce_component *spawn(Runtime *runtime, const truce_component_type *type, int64_t count,
                              int64_t effort)
{
    const truce_setting settings[N_SETTINGS] = {{count}, {effort}};

    return runtime_spawn(runtime, type, settings, (Identity){.name = type->name});
}

static void join(truce_component *client, truce_component *server)
{
    runtime_connect((Endpoint){client, PORT_OUT}, (Endpoint){server, PORT_IN}, &game);
}

static void count_finished(void *n_finished, const Event *event)
{
    *(int *)n_finished += event->outcome == OUTCOME_FINISHED;
}

/* Runs, and checks that this many components have found their work done and right. */
static double rate(Runtime *runtime, int64_t count, int n_judges)
{
    int n_finished = 0;

    runtime_add_sink(runtime, EVENT_BIT(EVENT_ENDED), count_finished, &n_finished);
    int64_t start = g_get_monotonic_time();
    runtime_run(runtime);
    int64_t taken = g_get_monotonic_time() - start;
    if (n_finished != n_judges)
        g_error("the work came out wrong");
    return (double)count * G_USEC_PER_SEC / taken;
}

static double rallies(Runtime *runtime, int64_t count, int n_pairs, int64_t effort)
{
    for (int i = 0; i < n_pairs; i++)
        join(spawn(runtime, &rally_type, count / n_pairs / 2, effort),
             spawn(runtime, &echo_type, 0, effort));
    return rate(runtime, count, n_pairs);
}

static double ping_pong(Runtime *runtime, int64_t count)
{
    return rallies(runtime, count, 1, 0);
}

/* The fastest of several tries, since one that is interrupted would make the work too light. */
static int64_t effort_of_a_microsecond(void)
{
    enum { TRIES = 20, EFFORT = 1000 * 1000 };
    int64_t least = INT64_MAX;

    for (int i = 0; i < TRIES; i++) {
        int64_t start = g_get_monotonic_time();
        volatile uint64_t kept = toil((uint64_t)start, EFFORT);
        int64_t taken = g_get_monotonic_time() - start;

        (void)kept;
        least = MIN(least, taken);
    }
    return EFFORT / least;
}

static double pairs(Runtime *runtime, int64_t count)
{
    return rallies(runtime, count, PAIRS, effort_of_a_microsecond());
}

static double ring(Runtime *runtime, int64_t count)
{
    truce_component *head = spawn(runtime, &rally_type, count / RING, 0);
    truce_component *last = head;

    for (int i = 1; i < RING; i++) {
        truce_component *next = spawn(runtime, &relay_type, 0, 0);

        join(last, next);
        last = next;
    }
    join(last, head);
    return rate(runtime, count, 1);
}

static double fan_in(Runtime *runtime, int64_t count)
{
    truce_component *sink = spawn(runtime, &gather_type, count, 0);

    for (int i = 0; i < SENDERS; i++)
        join(spawn(runtime, &pour_type, count / SENDERS, 0), sink);
    return rate(runtime, count, 1);
}

static size_t bytes_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();

    return heap.uordblks + heap.hblkhd;
}

/* Each has its state and an open link, without which nothing could wake it. */
static double idle(Runtime *runtime, int64_t count)
{
    truce_component *hub = spawn(runtime, &echo_type, 0, 0);
    size_t before = bytes_in_use();

    for (int64_t i = 0; i < count; i++)
        join(spawn(runtime, &relay_type, 0, 0), hub);
    runtime_run(runtime);
    return (double)count * (1 << 20) / (double)(bytes_in_use() - before);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*measure)(Runtime *runtime, int64_t count);
    } works[] = {
        {"ping-pong", ping_pong}, {"pairs", pairs}, {"ring", ring},
        {"fan-in", fan_in},       {"idle", idle},
    };

    for (unsigned i = 0; argc == 4 && i < G_N_ELEMENTS(works); i++) {
        if (!g_str_equal(argv[1], works[i].name))
            continue;
        unsigned threads = (unsigned)g_ascii_strtoull(argv[3], NULL, 10);
        g_autoptr(Runtime) runtime = runtime_new(&(RuntimeOptions){
            .scheduler = threads > 1 ? SCHEDULER_THREADS : SCHEDULER_SINGLE,
            .threads = threads,
            .overdue = G_USEC_PER_SEC,
        });
        printf("%.0f\n", works[i].measure(runtime, g_ascii_strtoll(argv[2], NULL, 10)));
        return 0;
    }
    fputs("Usage: bench_runtime WORK COUNT THREADS\n", stderr);
    return 2;
}

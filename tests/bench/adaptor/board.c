/* Usage: bench_board adaptor|shim SIDE BALLS MOVES
 *
 * Nested polling balls make that many moves in all on a flat waiting whiteboard. Prints moves a
 * second. A move is the same messages whatever stands between, so that is also messages a second.
 *
 * The adaptor is run as a user's host would run it. The shim is wired straight to its peers, which
 * the public API does not offer, so that it does not pay for two monitored connections. */
#include <stdio.h>

#include "components/catalog.h"
#include "controller/truce-system.h"
#include "nets/lang/load.h"
#include "runtime/core/settings.h"
#include "runtime/runtime.h"
#include "tests/bench/adaptor/shim.h"

#define BALL "polling-nested-square"
#define BOARD "waiting-flat-square"

typedef struct {
    const char *side;
    unsigned n_balls;
    const char *moves_each;
} Work;

static double per_second(uint64_t moves, int64_t start)
{
    return (double)moves * G_USEC_PER_SEC / (double)(g_get_monotonic_time() - start);
}

static double through_adaptor(Work work)
{
    truce_system *system = truce_system_new(NULL);
    g_autofree char *text = g_strdup_printf(
        "[system]\nseed = 1\n"
        "[component board]\ntype = whiteboard\nlocking = " BOARD "\nwidth = %s\nheight = %s\n"
        "[component ball]\ntype = ball\nlocking = " BALL "\npause = 0\ncount = %u\nmoves = %s\n"
        "[adaptor between]\nserver = board\nclients = ball\n",
        work.side, work.side, work.n_balls, work.moves_each);
    truce_summary summary;
    uint64_t moves = 0;

    if (!truce_system_load_text(system, "bench.ini", text))
        g_error("%s", truce_system_error(system));

    int64_t start = g_get_monotonic_time();
    if (truce_system_run(system) != TRUCE_WELL)
        g_error("the work came out wrong");
    for (size_t ball = 0; truce_system_summary(system, ball, &summary); ball++)
        moves += summary.checkpoints;

    double rate = per_second(moves, start);
    truce_system_free(system);
    return rate;
}

/* The keys and their values alternate, and end in NULL. */
static truce_component *spawn(Runtime *runtime, const char *name, const char *const *keys)
{
    const truce_component_type *type = catalog_find(name);
    truce_setting settings[TRUCE_MAX_KEYS];

    settings_preset(type, settings);
    for (; *keys; keys += 2)
        if (!settings_set(type, settings, keys[0], keys[1]))
            g_error("%s is no %s", keys[1], keys[0]);
    return runtime_spawn(runtime, type, settings, (Identity){.name = type->name});
}

static uint64_t count_moves(truce_component *ball)
{
    truce_snapshot snapshot;

    component_snapshot(ball, &snapshot);
    for (unsigned i = 0; component_outcome(ball) == OUTCOME_FINISHED && i < snapshot.n_counters;
         i++)
        if (g_str_equal(snapshot.counters[i].name, "moves"))
            return (uint64_t)snapshot.counters[i].value;
    g_error("a ball did not finish");
}

static double through_shim(Work work)
{
    g_autoptr(Net) client =
        net_load(CATALOG_PREFIX "whiteboard/" BALL ".l2net", catalog_read, NULL);
    g_autoptr(Net) server =
        net_load(CATALOG_PREFIX "whiteboard/" BOARD ".l2net", catalog_read, NULL);
    g_autoptr(Runtime) runtime = runtime_new(&(RuntimeOptions){.seed = 1});
    g_autofree truce_component **balls = g_new(truce_component *, work.n_balls);
    truce_component *board =
        spawn(runtime, "whiteboard",
              (const char *[]){"locking", BOARD, "width", work.side, "height", work.side, NULL});
    truce_component *shim =
        runtime_spawn(runtime, &shim_type, &(truce_setting){g_ascii_strtoll(work.side, NULL, 10)},
                      (Identity){"shim"});
    uint64_t moves = 0;

    for (unsigned i = 0; i < work.n_balls; i++) {
        balls[i] =
            spawn(runtime, "ball",
                  (const char *[]){"locking", BALL, "pause", "0", "moves", work.moves_each, NULL});
        runtime_connect((Endpoint){shim, SHIM_PORT_BOARD}, (Endpoint){board}, &server->protocol);
        runtime_connect((Endpoint){balls[i]}, (Endpoint){shim, SHIM_PORT_ACTORS},
                        &client->protocol);
    }

    int64_t start = g_get_monotonic_time();
    runtime_run(runtime);
    if (runtime_is_faulty(runtime))
        g_error("the work came out wrong");
    for (unsigned i = 0; i < work.n_balls; i++)
        moves += count_moves(balls[i]);
    return per_second(moves, start);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        g_error("usage: bench_board adaptor|shim SIDE BALLS MOVES");

    unsigned n_balls = (unsigned)g_ascii_strtoull(argv[3], NULL, 10);
    g_autofree char *moves =
        g_strdup_printf("%" G_GUINT64_FORMAT, g_ascii_strtoull(argv[4], NULL, 10) / n_balls);
    Work work = {argv[2], n_balls, moves};

    printf("%.0f\n", g_str_equal(argv[1], "shim") ? through_shim(work) : through_adaptor(work));
    return 0;
}

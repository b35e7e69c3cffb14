/* Usage: bench_board adaptor|shim SIDE BALLS MOVES
 *
 * Nested polling balls make that many moves in all on a flat waiting whiteboard. Prints moves a
 * second. A move is the same messages whatever stands between, so that is also messages a second.
 */
#include <stdio.h>

#include "adaptors/adaptor.h"
#include "adaptors/joint/mount.h"
#include "components/catalog.h"
#include "nets/lang/load.h"
#include "runtime/core/settings.h"
#include "tests/bench/adaptor/shim.h"

#define BALL "polling-nested-square"
#define BOARD "waiting-flat-square"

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

static int64_t counter(truce_component *component, const char *name)
{
    truce_snapshot snapshot;

    component_snapshot(component, &snapshot);
    for (unsigned i = 0; i < snapshot.n_counters; i++)
        if (g_str_equal(snapshot.counters[i].name, name))
            return snapshot.counters[i].value;
    g_error("there is no counter %s", name);
}

static void join_by_adaptor(Runtime *runtime, GPtrArray *balls, truce_component *board,
                            const Net *nets[2])
{
    JointSpec joint = {.server = nets[SIDE_SERVER], .clients = nets, .n_clients = 1};
    Mount *mount = mount_spawn(runtime, &(MountSpec){.identity = {.name = "adaptor"},
                                                     .joint = adaptor_new(&joint, NULL),
                                                     .server = {board},
                                                     .protocol = &nets[SIDE_SERVER]->protocol});

    for (unsigned i = 0; i < balls->len; i++)
        mount_add_client(mount, (Endpoint){balls->pdata[i]}, 0, &nets[SIDE_CLIENT]->protocol);
}

static void join_by_shim(Runtime *runtime, GPtrArray *balls, truce_component *board,
                         const Net *nets[2], int64_t side)
{
    truce_component *shim =
        runtime_spawn(runtime, &shim_type, &(truce_setting){side}, (Identity){.name = "shim"});

    for (unsigned i = 0; i < balls->len; i++) {
        runtime_connect((Endpoint){shim, SHIM_PORT_BOARD}, (Endpoint){board},
                        &nets[SIDE_SERVER]->protocol);
        runtime_connect((Endpoint){balls->pdata[i]}, (Endpoint){shim, SHIM_PORT_ACTORS},
                        &nets[SIDE_CLIENT]->protocol);
    }
}

static double rate(Runtime *runtime, GPtrArray *balls, truce_component *board)
{
    int64_t start = g_get_monotonic_time();
    int64_t moves = 0;

    runtime_run(runtime);

    int64_t taken = g_get_monotonic_time() - start;
    for (unsigned i = 0; i < balls->len; i++) {
        if (component_outcome(balls->pdata[i]) != OUTCOME_FINISHED)
            g_error("a ball did not finish");
        moves += counter(balls->pdata[i], "moves");
    }
    if (runtime_is_faulty(runtime) || counter(board, "tramples"))
        g_error("the work came out wrong");
    return (double)moves * G_USEC_PER_SEC / taken;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        g_error("usage: bench_board adaptor|shim SIDE BALLS MOVES");

    int64_t n_balls = g_ascii_strtoll(argv[3], NULL, 10);
    g_autofree char *moves =
        g_strdup_printf("%" G_GINT64_FORMAT, g_ascii_strtoll(argv[4], NULL, 10) / n_balls);
    g_autoptr(Net) client =
        net_load(CATALOG_PREFIX "whiteboard/" BALL ".l2net", catalog_read, NULL);
    g_autoptr(Net) server =
        net_load(CATALOG_PREFIX "whiteboard/" BOARD ".l2net", catalog_read, NULL);
    g_autoptr(Runtime) runtime = runtime_new(&(RuntimeOptions){.seed = 1});
    g_autoptr(GPtrArray) balls = g_ptr_array_new();
    const Net *nets[] = {[SIDE_CLIENT] = client, [SIDE_SERVER] = server};
    truce_component *board =
        spawn(runtime, "whiteboard",
              (const char *[]){"locking", BOARD, "width", argv[2], "height", argv[2], NULL});

    while (balls->len < n_balls)
        g_ptr_array_add(
            balls, spawn(runtime, "ball",
                         (const char *[]){"locking", BALL, "pause", "0", "moves", moves, NULL}));
    if (g_str_equal(argv[1], "shim"))
        join_by_shim(runtime, balls, board, nets, g_ascii_strtoll(argv[2], NULL, 10));
    else
        join_by_adaptor(runtime, balls, board, nets);
    printf("%.0f\n", rate(runtime, balls, board));
    return 0;
}

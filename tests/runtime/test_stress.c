/* The threaded scheduler with everything going on at once. Nodes pass tokens over random links,
 * through narrow mailboxes, while callbacks look at them, replace them and interrupt the run.
 *
 * A node's state is plain memory, so that ThreadSanitizer sees any two threads that share it.
 * Checks in handlers are GLib's, since cmocka's work on one thread only. */
#include "tests/test.h"

#include <pthread.h>
#include <stdatomic.h>

#include "runtime/core/random.h"
#include "runtime/runtime.h"
#include "runtime/value/signature.h"

enum { N_NODES = 24, N_LINKS = 60, N_BURSTS = 20, BURST = 6, HOPS = 12, N_UPSETS = 60 };
enum { BOUND = 8, N_SEEDS = 6 };

enum { SERIAL, HOPS_LEFT, TEXT, N_FIELDS };

static const truce_field fields[] = {{"n", &type_int}, {"hops", &type_int}, {"text", &type_string}};
static const truce_signature signatures[] = {
    {"Forth", TRUCE_REQUEST, 0, N_FIELDS, fields},
    {"Back", TRUCE_REPLY, 1, N_FIELDS, fields},
};
static const truce_protocol tokens = {"tokens", G_N_ELEMENTS(signatures), signatures};

enum { PORT_REQUIRES, PORT_PROVIDES };

typedef struct {
    int64_t n_sent, n_received;
} Count;

typedef struct {
    truce_component *self;
    atomic_bool busy;
    pthread_t thread;
    int64_t now;
    GPtrArray *links;
    unsigned n_bursts, n_moves;
    Count total;
} Node;

static void enter(Node *node)
{
    /* Relaxed, so that it orders nothing that the runtime has failed to. */
    g_assert_false(atomic_exchange_explicit(&node->busy, true, memory_order_relaxed));
    g_assert_cmpint(truce_now(node->self), >=, node->now);
    node->now = truce_now(node->self);
    node->n_moves += !pthread_equal(node->thread, pthread_self());
    node->thread = pthread_self();
}

static void leave(Node *node)
{
    atomic_store_explicit(&node->busy, false, memory_order_relaxed);
}

static void pass_on(Node *node, int64_t hops, truce_value text)
{
    if (!node->links->len)
        return;
    truce_link *link = node->links->pdata[truce_random(node->self, node->links->len)];
    Count *count = truce_link_data(link);

    node->total.n_sent++;
    truce_send(link, &signatures[truce_link_port(link)],
               (truce_value[]){truce_int(count->n_sent++), truce_int(hops), text});
}

static void *on_create(truce_component *self, G_GNUC_UNUSED const truce_setting *settings)
{
    Node *node = g_new(Node, 1);

    *node = (Node){.self = self, .thread = pthread_self(), .links = g_ptr_array_new()};
    truce_set_timer(self, 0, 0);
    return node;
}

static void on_opened(void *state, truce_link *link)
{
    Node *node = state;

    enter(node);
    truce_link_set_data(link, g_new0(Count, 1));
    g_ptr_array_add(node->links, link);
    leave(node);
}

static void on_message(void *state, truce_link *link,
                       G_GNUC_UNUSED const truce_signature *signature, const truce_value *args)
{
    Node *node = state;
    Count *count = truce_link_data(link);

    enter(node);
    g_assert_cmpint(args[SERIAL].integer, ==, count->n_received++);
    g_assert_cmpstr(truce_value_text(args[TEXT], NULL), ==, "token");
    node->total.n_received++;
    /* Work enough to be worth stealing. */
    for (uint64_t i = truce_random(node->self, 400); i > 0; i--)
        truce_random(node->self, 0);
    if (!truce_random(node->self, 20)) {
        truce_throttle(link, true);
        truce_throttle(link, false);
    }
    if (args[HOPS_LEFT].integer)
        pass_on(node, args[HOPS_LEFT].integer - 1, args[TEXT]);
    leave(node);
}

static void on_timer(void *state, unsigned timer)
{
    Node *node = state;
    truce_value text = truce_text("token", strlen("token"));

    enter(node);
    for (int i = 0; i < BURST; i++)
        pass_on(node, HOPS, text);
    truce_checkpoint(node->self, "burst", 1);
    if (++node->n_bursts < N_BURSTS)
        truce_set_timer(node->self, timer, (int64_t)truce_random(node->self, 300));
    truce_value_unref(text);
    leave(node);
}

static void on_closed(void *state, truce_link *link)
{
    Node *node = state;

    enter(node);
    g_assert_true(g_ptr_array_remove_fast(node->links, link));
    g_free(truce_link_data(link));
    leave(node);
}

static void on_snapshot(void *state, truce_snapshot *snapshot)
{
    Node *node = state;

    enter(node);
    snapshot->counters[snapshot->n_counters++] = (truce_counter){"sent", node->total.n_sent};
    leave(node);
}

static void on_destroy(void *state)
{
    Node *node = state;

    g_assert_cmpuint(node->links->len, ==, 0);
    g_ptr_array_unref(node->links);
    g_free(node);
}

static const truce_component_type node_type = {
    .version = TRUCE_VERSION,
    .name = "node",
    .create = on_create,
    .opened = on_opened,
    .message = on_message,
    .closed = on_closed,
    .timer = on_timer,
    .snapshot = on_snapshot,
    .destroy = on_destroy,
};

typedef struct {
    Runtime *runtime;
    pthread_t home;
    uint64_t random;
    bool deadly;
    Alarm *alarm;
    truce_component *nodes[N_NODES];
    unsigned n_upsets, n_spawned, n_ended, n_checkpoints;
} Storm;

static truce_component **any_node(Storm *storm)
{
    return &storm->nodes[random_below(&storm->random, N_NODES)];
}

static void link_to_any(Storm *storm, truce_component *client)
{
    runtime_connect((Endpoint){client, PORT_REQUIRES}, (Endpoint){*any_node(storm), PORT_PROVIDES},
                    &tokens);
}

static void spawn(Storm *storm, truce_component **place)
{
    *place = runtime_spawn(storm->runtime, &node_type, NULL, (Identity){"node", .tag = place});
    storm->n_spawned++;
}

static void on_event(void *data, const Event *event)
{
    Storm *storm = data;

    assert_true(pthread_equal(storm->home, pthread_self()));
    storm->n_checkpoints += event->kind == EVENT_CHECKPOINT;
    if (event->kind != EVENT_ENDED)
        return;
    storm->n_ended++;

    truce_component **place = component_identity(event->component).tag;
    spawn(storm, place);
    link_to_any(storm, *place);
}

static void upset(void *data)
{
    Storm *storm = data;
    truce_snapshot snapshot;

    assert_true(component_snapshot(*any_node(storm), &snapshot));
    link_to_any(storm, *any_node(storm));
    if (storm->deadly)
        (storm->n_upsets % 2 ? runtime_kill : runtime_stop)(*any_node(storm));
    if (++storm->n_upsets % 20 == 0)
        runtime_quit(storm->runtime);
    if (storm->n_upsets < N_UPSETS)
        alarm_set(storm->alarm, 200);
}

/* Runs until all is still. The caller frees the runtime. */
static void rage(Storm *storm, uint64_t seed, bool deadly)
{
    RuntimeOptions options = {SCHEDULER_THREADS, seed, .mailbox_bound = seed % 2 ? BOUND : 0,
                              .threads = 2 + seed % 3, .overdue = 1000};

    *storm = (Storm){runtime_new(&options), pthread_self(), seed, deadly};
    for (unsigned i = 0; i < N_NODES; i++)
        spawn(storm, &storm->nodes[i]);
    for (unsigned i = 0; i < N_LINKS; i++)
        link_to_any(storm, *any_node(storm));
    runtime_add_sink(storm->runtime, EVENT_BIT(EVENT_ENDED) | EVENT_BIT(EVENT_CHECKPOINT), on_event,
                     storm);
    storm->alarm = runtime_add_vital_alarm(storm->runtime, upset, storm);
    alarm_set(storm->alarm, 0);
    while (runtime_run(storm->runtime) == RUN_QUIT)
        continue;

    assert_false(runtime_is_faulty(storm->runtime));
    assert_int_equal(storm->n_upsets, N_UPSETS);
    for (unsigned i = 0; i < N_NODES; i++) {
        assert_int_equal(component_backlog(storm->nodes[i]), 0);
        assert_int_equal(((Node *)component_state(storm->nodes[i]))->n_bursts, N_BURSTS);
    }
}

static void nothing_is_lost_or_reordered(G_GNUC_UNUSED void **state)
{
    unsigned n_moves = 0;

    for (uint64_t seed = 0; seed < N_SEEDS; seed++) {
        Storm storm;
        Count total = {0};

        rage(&storm, seed, false);
        for (unsigned i = 0; i < N_NODES; i++) {
            const Node *node = component_state(storm.nodes[i]);

            total.n_sent += node->total.n_sent;
            total.n_received += node->total.n_received;
            n_moves += node->n_moves;
        }
        assert_int_equal(total.n_received, total.n_sent);
        assert_int_equal(total.n_sent % (HOPS + 1), 0);
        assert_int_equal(storm.n_checkpoints, N_NODES * N_BURSTS);
        runtime_free(storm.runtime);
    }
    assert_true(n_moves > 0);
}

static void components_are_ended_and_replaced_in_mid_run(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 0; seed < N_SEEDS; seed++) {
        Storm storm;

        rage(&storm, seed, true);
        assert_true(storm.n_ended > 0);
        assert_int_equal(storm.n_spawned, N_NODES + storm.n_ended);
        runtime_free(storm.runtime);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_lost_or_reordered),
        cmocka_unit_test(components_are_ended_and_replaced_in_mid_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A crowd of clients that are never idle, on the single scheduler. */
#include "tests/test.h"

#include "runtime/runtime.h"

enum { N_CLIENTS = 3000, N_QUESTIONS = 400 };

static const truce_signature signatures[] = {{"Ask", TRUCE_REQUEST, 0}, {"Answer", TRUCE_REPLY, 1}};
static const truce_protocol protocol = {"chat", G_N_ELEMENTS(signatures), signatures};

typedef struct {
    int n_open, most_open; /* Questions that have been asked and not answered. */
    int n_finished;
} Tally;

typedef struct {
    truce_component *self;
    truce_link *link;
    Tally *tally;
    int n_answers;
} Client;

static void *client_create(truce_component *self, const truce_setting *settings G_GNUC_UNUSED)
{
    return g_memdup2(&(Client){.self = self, .tally = component_identity(self).tag},
                     sizeof(Client));
}

static void client_ask(void *state, unsigned timer G_GNUC_UNUSED)
{
    Client *client = state;

    client->tally->n_open++;
    client->tally->most_open = MAX(client->tally->most_open, client->tally->n_open);
    truce_send(client->link, &signatures[0], NULL);
}

static void client_opened(void *state, truce_link *link)
{
    ((Client *)state)->link = link;
    client_ask(state, 0);
}

static void client_hear(void *state, truce_link *link G_GNUC_UNUSED,
                        const truce_signature *signature G_GNUC_UNUSED,
                        const truce_value *args G_GNUC_UNUSED)
{
    Client *client = state;

    client->tally->n_open--;
    if (++client->n_answers < N_QUESTIONS) {
        truce_set_timer(client->self, 0, 0);
        return;
    }
    client->tally->n_finished++;
    truce_finish(client->self);
}

static void echo(void *state G_GNUC_UNUSED, truce_link *link, const truce_signature *signature,
                 const truce_value *args G_GNUC_UNUSED)
{
    truce_send(link, &signatures[1 - signature->index], NULL);
}

static const truce_component_type client_type = {
    .version = TRUCE_VERSION,
    .name = "client",
    .create = client_create,
    .opened = client_opened,
    .message = client_hear,
    .timer = client_ask,
    .destroy = g_free,
};
static const truce_component_type echo_type = {
    .version = TRUCE_VERSION, .name = "echo", .message = echo};

static truce_component *spawn_echo(Runtime *runtime)
{
    return runtime_spawn(runtime, &echo_type, NULL, (Identity){"echo"});
}

static void spawn_crowd(Runtime *runtime, Tally *tally)
{
    Endpoint server = {spawn_echo(runtime)};

    for (int i = 0; i < N_CLIENTS; i++)
        runtime_connect(
            (Endpoint){runtime_spawn(runtime, &client_type, NULL, (Identity){"client", 0, tally})},
            server, &protocol);
}

static void test_few_conversations_are_open_at_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(Runtime) runtime = runtime_new(&(RuntimeOptions){0});
    Tally tally = {0};

    spawn_crowd(runtime, &tally);
    while (!tally.n_finished)
        assert_int_equal(runtime_step(runtime), RUN_GOING);
    assert_in_range(tally.most_open, 1, N_CLIENTS / 2);
}

static void start_rally(void *state G_GNUC_UNUSED, truce_link *link)
{
    truce_send(link, &signatures[0], NULL);
}

static void quit_when_all_have_finished(void *runtime, const Event *event)
{
    if (((Tally *)component_identity(event->component).tag)->n_finished == N_CLIENTS)
        runtime_quit(runtime);
}

static void test_a_pair_that_never_stops_starves_none_of_them(void **state G_GNUC_UNUSED)
{
    static const truce_component_type rally_type = {
        .version = TRUCE_VERSION, .name = "rally", .opened = start_rally, .message = echo};
    g_autoptr(Runtime) runtime = runtime_new(&(RuntimeOptions){0});
    Tally tally = {0};

    runtime_connect((Endpoint){runtime_spawn(runtime, &rally_type, NULL, (Identity){"rally"})},
                    (Endpoint){spawn_echo(runtime)}, &protocol);
    spawn_crowd(runtime, &tally);
    runtime_add_sink(runtime, EVENT_BIT(EVENT_ENDED), quit_when_all_have_finished, runtime);
    assert_int_equal(runtime_run(runtime), RUN_QUIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_few_conversations_are_open_at_once),
        cmocka_unit_test(test_a_pair_that_never_stops_starves_none_of_them),
    };

    return cmocka_run_group_tests_name("crowd", tests, NULL, NULL);
}

/* How a run ends, and what its sinks make of it, on virtual time. */
#include "tests/test.h"

#include "components/catalog.h"
#include "controller/system/run.h"
#include "controller/view/logbook.h"
#include "controller/view/mishap.h"
#include "controller/view/summary.h"

/* A component with no manners: it says nothing, and is a client, a server or both. */

enum { KEY_PROVIDES, KEY_REQUIRES };

static const truce_key mute_keys[] = {
    {.name = "serves", .kind = TRUCE_KEY_BOOL, .preset = "no"},
    {.name = "asks", .kind = TRUCE_KEY_BOOL, .preset = "no"},
};

static unsigned mute_ports(const truce_setting *settings, truce_port ports[TRUCE_MAX_PORTS])
{
    const char *net = CATALOG_PREFIX "whiteboard/none.l2net";
    unsigned n = 0;

    if (settings[KEY_PROVIDES].number)
        ports[n++] = (truce_port){"front", true, net};
    if (settings[KEY_REQUIRES].number)
        ports[n++] = (truce_port){"back", false, net};
    return n;
}

static const truce_component_type mute_type = {
    .version = TRUCE_VERSION,
    .name = "mute",
    .n_keys = G_N_ELEMENTS(mute_keys),
    .keys = mute_keys,
    .ports = mute_ports,
};

typedef struct {
    System *system;
    Run *run;
    Logbook *logbook;
    GString *ends;   /* The names of the components, as they end. */
    GString *faults; /* The run's own. */
    GString *log;
    uint64_t n_reports;
} Fixture;

static void on_end(void *data, const Event *event)
{
    g_string_append_printf(((Fixture *)data)->ends, "%s ", instance_of(event->component)->name);
}

static void on_report(void *data, const Junction *junction, const Report *report)
{
    Fixture *fixture = data;

    assert_true(report->kind < REPORT_FIRST_FAULT);
    if (report->kind == REPORT_PLANNED)
        return;
    logbook_note(fixture->logbook, junction, report);
    if (++fixture->n_reports % 1000 == 0)
        logbook_turn(fixture->logbook);
}

static void on_notice(void *data, const Notice *notice)
{
    Fixture *fixture = data;

    if (notice->kind >= NOTICE_FIRST_FAULT)
        mishap_notice(fixture->faults, run_graph(fixture->run), notice);
}

static void on_line(void *data, const char *line)
{
    g_string_append_printf(data, "%s\n", line);
}

static void stop(void *run)
{
    run_stop(run);
}

static void kill_first(void *run)
{
    runtime_kill(((Instance *)run_graph(run)->instances->pdata[0])->component);
}

/* Runs a system to its end, and meddles with it after a time. */
static Fixture *play(void **state, const char *text, void (*meddle)(void *run), int64_t when)
{
    const truce_component_type *types[] = {&mute_type, catalog_find("whiteboard"),
                                           catalog_find("ball"), NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *seeded = g_strconcat("[system]\nseed = 1\nscheduler = seeded\n", text, NULL);
    g_autoptr(Source) source = source_new("test.ini", seeded, strlen(seeded), &error);
    Fixture *fixture = *state = g_new0(Fixture, 1);

    fixture->system = system_parse(source, &(SystemCatalog){types, catalog_read}, &error);
    fixture->run = fixture->system ? run_new(fixture->system, &error) : NULL;
    if (error)
        fail_msg("%s", error->message);
    fixture->ends = g_string_new(NULL);
    fixture->faults = g_string_new(NULL);
    fixture->log = g_string_new(NULL);
    fixture->logbook = logbook_new(run_graph(fixture->run), on_line, fixture->log);

    run_add_sink(fixture->run,
                 &(RunSink){on_end, EVENT_BIT(EVENT_ENDED), on_report, on_notice, fixture});
    if (meddle)
        alarm_set(runtime_add_alarm(run_graph(fixture->run)->runtime, meddle, fixture->run), when);
    assert_true(run_to_end(fixture->run, NULL));
    return fixture;
}

static int tear_down(void **state)
{
    g_autofree Fixture *fixture = *state;

    logbook_free(fixture->logbook);
    run_free(fixture->run);
    system_free(fixture->system);
    g_string_free(fixture->ends, true);
    g_string_free(fixture->faults, true);
    g_string_free(fixture->log, true);
    return 0;
}

#define BOARD "[component board]\ntype = whiteboard\n"
#define BALLS "[component ball]\ntype = ball\nlocking = waiting-nested-square\n"
#define JOINT "[adaptor middle]\nserver = board\nclients = ball\n"

static void a_run_ends_from_front_to_back(void **state)
{
    Fixture *fixture = play(state, BOARD BALLS "moves = 3\n" JOINT, NULL, 0);

    assert_string_equal(fixture->ends->str, "ball middle board ");
    assert_false(run_is_faulty(fixture->run));
}

static void stopping_leaves_no_section_open(void **state)
{
    Fixture *fixture = play(state, BOARD BALLS "count = 5\npause = 0\n" JOINT, stop, 3001);
    const Graph *graph = run_graph(fixture->run);
    const Instance *board = graph->instances->pdata[0];
    g_autoptr(GString) counters = g_string_new(NULL);
    truce_snapshot snapshot = {0};

    assert_true(component_snapshot(board->component, &snapshot));
    summary_counters(counters, board, &snapshot);
    assert_contains(counters->str, "locks 0,");
    assert_false(run_is_faulty(fixture->run));
    assert_true(runtime_now(graph->runtime) < graph->system->grace);
}

static void a_chain_winds_down_from_its_front(void **state)
{
    Fixture *fixture = play(state,
                            BOARD "[component relay]\ntype = mute\nserves = yes\nasks = yes\n"
                                  "[component user]\ntype = mute\nasks = yes\n"
                                  "[adaptor rear]\nserver = board\nclients = relay.back\n"
                                  "[adaptor fore]\nserver = relay.front\nclients = user\n",
                            stop, 0);
    const char *ends = fixture->ends->str;

    assert_true(strstr(ends, "fore") < strstr(ends, "rear"));
    assert_true(strstr(ends, "fore") < strstr(ends, "relay"));
    assert_true(strstr(ends, "rear") < strstr(ends, "board"));
    assert_false(run_is_faulty(fixture->run));
}

static void a_standstill_is_a_deadlock(void **state)
{
    Fixture *fixture =
        play(state, BOARD "[component ball]\ntype = mute\nasks = yes\n" JOINT, NULL, 0);

    assert_string_equal(fixture->faults->str, "deadlock: nothing can happen any more\n"
                                              "  ball waits for board, at middle");
    assert_true(run_is_faulty(fixture->run));
}

static void a_dead_server_stops_its_clients(void **state)
{
    Fixture *fixture = play(state, BOARD BALLS "count = 3\npause = 0\n" JOINT, kill_first, 500);

    assert_string_equal(fixture->faults->str,
                        "server board ended before its clients, so they are stopped");
    assert_true(run_is_faulty(fixture->run));
}

/* How many reports the lines stand for. */
static uint64_t count_reports(const char *text, bool with_those_told)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    uint64_t n = 0;

    for (char **line = lines; *line && **line; line++) {
        const char *more = strstr(*line, "… and ");
        uint64_t count = 0;
        for (; more && *more; more++)
            if (g_ascii_isdigit(*more))
                count = 10 * count + g_ascii_digit_value(*more);
        n += count + with_those_told;
    }
    return n;
}

static void the_logbook_is_short_and_counts_every_report(void **state)
{
    Fixture *fixture = play(state, BOARD BALLS "count = 4\nmoves = 500\n" JOINT, NULL, 0);
    g_autoptr(GString) remainder = g_string_new(NULL);
    g_autoptr(GString) digest = g_string_new(NULL);

    logbook_remainder(fixture->logbook, remainder);
    logbook_digest(fixture->logbook, digest);
    assert_true(fixture->n_reports > 4000);
    assert_true(fixture->log->len < 5000);
    assert_contains(fixture->log->str, "more like it");
    assert_int_equal(count_reports(fixture->log->str, true) + count_reports(remainder->str, false),
                     fixture->n_reports);
    assert_int_equal(count_reports(digest->str, true), fixture->n_reports);
}

static void very_many_copies_share_a_line(void **state)
{
    Fixture *fixture = play(state, BOARD BALLS "count = 20\nmoves = 2\n" JOINT, NULL, 0);
    g_autoptr(GString) table = g_string_new(NULL);

    summary_clients(table, run_graph(fixture->run));
    assert_true(g_regex_match_simple("^client .*\nball × 20 +40 .*\n$", table->str, 0, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_run_ends_from_front_to_back, tear_down),
        cmocka_unit_test_teardown(stopping_leaves_no_section_open, tear_down),
        cmocka_unit_test_teardown(a_chain_winds_down_from_its_front, tear_down),
        cmocka_unit_test_teardown(a_standstill_is_a_deadlock, tear_down),
        cmocka_unit_test_teardown(a_dead_server_stops_its_clients, tear_down),
        cmocka_unit_test_teardown(the_logbook_is_short_and_counts_every_report, tear_down),
        cmocka_unit_test_teardown(very_many_copies_share_a_line, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

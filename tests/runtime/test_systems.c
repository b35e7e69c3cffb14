/* Whole systems on the threaded scheduler, with an adaptor, programs, and someone looking on. */
#include "tests/test.h"

#include "components/catalog.h"
#include "controller/system/run.h"

typedef struct {
    Run *run;
    Alarm *alarm;
    unsigned n_looks, stop_after;
    uint64_t n_reports;
} Onlooker;

static void look(void *data)
{
    Onlooker *onlooker = data;
    const GPtrArray *instances = run_graph(onlooker->run)->instances;
    truce_snapshot snapshot;

    for (unsigned i = 0; i < instances->len; i++) {
        component_snapshot(((Instance *)instances->pdata[i])->component, &snapshot);
        g_free(
            g_memdup2(snapshot.cells, sizeof *snapshot.cells * snapshot.width * snapshot.height));
    }
    if (++onlooker->n_looks == onlooker->stop_after)
        run_stop(onlooker->run);
    alarm_set(onlooker->alarm, 2000);
}

static void on_report(void *data, G_GNUC_UNUSED const Junction *junction, const Report *report)
{
    assert_true(report->kind < REPORT_FIRST_FAULT);
    ((Onlooker *)data)->n_reports++;
}

/* Runs it to its end, which must be a good one for every component. */
static void play(const char *text, unsigned stop_after)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_new(BANK "/test.ini", text, strlen(text), &error);
    System *system = system_parse(source, &(SystemCatalog){catalog_types, catalog_read}, &error);
    Run *run = system ? run_new(system, &error) : NULL;

    if (error)
        fail_msg("%s", error->message);
    const Graph *graph = run_graph(run);
    Onlooker onlooker = {run, runtime_add_alarm(graph->runtime, look, &onlooker),
                         .stop_after = stop_after};

    alarm_set(onlooker.alarm, 0);
    run_add_sink(run, &(RunSink){.report = on_report, .data = &onlooker});
    assert_true(run_to_end(run, NULL));
    assert_false(run_is_faulty(run));
    assert_true(onlooker.n_reports > 0);
    for (unsigned i = 0; i < graph->instances->len; i++)
        assert_int_equal(component_outcome(((Instance *)graph->instances->pdata[i])->component),
                         OUTCOME_FINISHED);
    run_free(run);
    system_free(system);
}

#define WHITEBOARD(moves)                                                                          \
    "[system]\nscheduler = threads\nthreads = 3\n[component board]\ntype = whiteboard\n"           \
    "[component ball]\ntype = ball\nlocking = polling-nested-square\ncount = 8\npause = 0\n" moves \
    "[component line]\ntype = line\nlocking = waiting-flat-row\ncount = 2\npause = 1ms\n" moves    \
    "[component flood]\ntype = flood\nlocking = transactional\npause = 0\n" moves                  \
    "[adaptor middle]\nserver = board\nclients = ball, line, flood\n"

static void actors_and_programs_run_to_their_end(G_GNUC_UNUSED void **state)
{
    play(WHITEBOARD("moves = 100\n") "[component bank]\ncommand = python3 -B bank.py\n"
                                     "provides = bank.l2net\n"
                                     "[component teller]\ncommand = python3 -B teller.py 30\n"
                                     "requires = teller.l2net\ncount = 3\n"
                                     "[adaptor counter]\nserver = bank\nclients = teller\n",
         0);
}

static void a_run_is_stopped_in_full_flight(G_GNUC_UNUSED void **state)
{
    play(WHITEBOARD(""), 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actors_and_programs_run_to_their_end),
        cmocka_unit_test(a_run_is_stopped_in_full_flight),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

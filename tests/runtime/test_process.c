/* How programs start and end. */
#include "tests/test.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/runtime/shell.h"

static const ProgramSpec plain = {0};

static void it_starts_in_its_folder_with_its_variables(void **state)
{
    ProgramSpec spec = {.identity = {"teller", 2}, .count = 3, .folder = "/dev"};
    Duo duo = shell_client(
        *state, spec, "[ \"$TRUCE_NAME $TRUCE_INDEX $TRUCE_COUNT $(pwd)\" = 'teller 2 3 /dev' ]");

    shell_run(*state, duo.program, OUTCOME_FINISHED);
}

static void it_leads_a_group_and_inherits_no_descriptor(void **state)
{
    int ours = fcntl(STDERR_FILENO, F_DUPFD, 100);
    g_autofree char *script = g_strdup_printf("read -r _ _ _ _ group _ </proc/$$/stat;"
                                              "[ $group = $$ ] && [ ! -e /proc/$$/fd/%d ]",
                                              ours);
    Duo duo = shell_client(*state, plain, script);

    shell_run(*state, duo.program, OUTCOME_FINISHED);
    close(ours);
}

static void one_that_cannot_start_is_an_error(void **state)
{
    Bench *bench = *state;
    ProgramSpec spec = {{"ghost"}, .argv = (const char *const[]){"./no such program", NULL}};
    g_autoptr(GError) error = NULL;

    assert_null(program_spawn(bench->runtime, &spec, &error));
    assert_int_equal(error->domain, G_SPAWN_ERROR);
    assert_int_equal(runtime_run(bench->runtime), RUN_FINISHED);
}

static void an_exit_status_is_reported_before_its_links_close(void **state)
{
    Bench *bench = *state;
    Duo duo = shell_client(bench, plain, "say " PING_LINE "; exit 3");

    shell_run(bench, duo.program, OUTCOME_FAILED);
    assert_int_equal(bench->fault.kind, FAULT_EXIT);
    assert_int_equal(bench->fault.number, 3);
    assert_string_equal(duo.probe->log->str, "opened Ping(1) closed ");
    assert_true(g_str_has_prefix(bench->log->str, "sh:fault sh:ended probe:closed "));
}

static void a_death_in_mid_line_is_blamed_on_the_death(void **state)
{
    Bench *bench = *state;
    Duo duo = shell_server(bench, plain, "printf '{\"link'; kill -PIPE $$");

    shell_run(bench, duo.program, OUTCOME_FAILED);
    assert_int_equal(bench->fault.kind, FAULT_SIGNAL);
    assert_int_equal(bench->fault.number, SIGPIPE);
}

/* Gives the programs that start now a standard error that ends when the last of them has died. */
typedef struct {
    int ends[2];
    int real;
} Witness;

static Witness witness_begin(void)
{
    Witness witness = {.real = dup(STDERR_FILENO)};

    assert_int_equal(pipe(witness.ends), 0);
    dup2(witness.ends[1], STDERR_FILENO);
    close(witness.ends[1]);
    return witness;
}

static void witness_stand_back(const Witness *witness)
{
    dup2(witness->real, STDERR_FILENO);
    close(witness->real);
}

static void witness_see_all_die(const Witness *witness)
{
    char byte = 0;

    assert_int_equal(read(witness->ends[0], &byte, 1), 0);
    close(witness->ends[0]);
}

static void a_grandchild_neither_hangs_the_run_nor_outlives_it(void **state)
{
    Witness witness = witness_begin();
    Duo duo = shell_client(*state, plain, "sleep 600 & printf %s " PING_LINE);

    witness_stand_back(&witness);
    shell_run(*state, duo.program, OUTCOME_FINISHED);
    assert_string_equal(duo.probe->log->str, "opened Ping(1) closed ");
    witness_see_all_die(&witness);
}

static void it_dies_with_truce(G_GNUC_UNUSED void **state)
{
    Witness witness = witness_begin();
    pid_t truce = fork();

    if (!truce) {
        shell_client(bench_new((RuntimeOptions){0}), plain, "exec sleep 600");
        raise(SIGKILL);
    }
    witness_stand_back(&witness);
    assert_int_equal(waitpid(truce, NULL, 0), truce);
    witness_see_all_die(&witness);
}

static void freeing_the_runtime_reaps_it(void **state)
{
    Bench *bench = *state;
    Duo duo = shell_client(bench, plain, "say " PING_LINE "; exec sleep 600");

    shell_await(bench, duo.probe, 1);
    g_clear_pointer(&bench->runtime, runtime_free);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static void one_that_ignores_sigterm_is_killed(void **state)
{
    Bench *bench = *state;
    Duo duo = shell_client(bench, (ProgramSpec){.grace = SHELL_BRIEF},
                           "trap '' TERM; say oops; exec sleep 600");

    shell_run(bench, duo.program, OUTCOME_FAILED);
    assert_int_equal(bench->fault.kind, FAULT_NOT_JSON);
}

static void a_stopped_server_is_judged_by_its_exit(void **state)
{
    Bench *bench = *state;
    Duo duo = shell_server(bench, plain, "cat; exit 4");

    runtime_stop(duo.program);
    shell_run(bench, duo.program, OUTCOME_FAILED);
    assert_int_equal(bench->fault.number, 4);
}

static void a_stopped_server_may_not_linger(void **state)
{
    Bench *bench = *state;
    Duo duo = shell_server(bench, (ProgramSpec){.patience = SHELL_BRIEF}, "exec sleep 600");

    runtime_stop(duo.program);
    shell_run(bench, duo.program, OUTCOME_FAILED);
    assert_int_equal(bench->fault.kind, FAULT_LINGERED);
}

static void closing_its_output_closes_its_links_and_its_input(void **state)
{
    Duo duo = shell_client(*state, plain, "printf %s " PING_LINE "; exec cat >/dev/null");

    shell_run(*state, duo.program, OUTCOME_FINISHED);
    assert_string_equal(duo.probe->log->str, "opened Ping(1) closed ");
}

static void a_client_that_is_sent_away_is_never_at_fault(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *script;
        int64_t grace;
        Outcome outcome;
    } cases[] = {
        {"expect {'msg': 'Pong', 'args': {'n': 1}}; cat; say " PING_LINE, 0, OUTCOME_FINISHED},
        {"cat >/dev/null; exit 1", 0, OUTCOME_DISMISSED},
        {"exec sleep 600", SHELL_BRIEF, OUTCOME_DISMISSED},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Bench) bench = bench_new((RuntimeOptions){0});
        g_autofree char *script = g_strconcat("say " PING_LINE ";", cases[i].script, NULL);
        Duo duo = shell_client(bench, (ProgramSpec){.grace = cases[i].grace}, script);

        shell_await(bench, duo.probe, 1);
        runtime_stop(duo.probe->self);
        shell_run(bench, duo.program, cases[i].outcome);
        assert_false(runtime_is_faulty(bench->runtime));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_real_time(it_starts_in_its_folder_with_its_variables),
        in_real_time(it_leads_a_group_and_inherits_no_descriptor),
        on_all(one_that_cannot_start_is_an_error),
        in_real_time(an_exit_status_is_reported_before_its_links_close),
        in_real_time(a_death_in_mid_line_is_blamed_on_the_death),
        in_real_time(a_grandchild_neither_hangs_the_run_nor_outlives_it),
        cmocka_unit_test(it_dies_with_truce),
        in_real_time(freeing_the_runtime_reaps_it),
        in_real_time(one_that_ignores_sigterm_is_killed),
        in_real_time(a_stopped_server_is_judged_by_its_exit),
        in_real_time(a_stopped_server_may_not_linger),
        in_real_time(closing_its_output_closes_its_links_and_its_input),
        cmocka_unit_test(a_client_that_is_sent_away_is_never_at_fault),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

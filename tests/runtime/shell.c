#include "tests/runtime/shell.h"

#include <errno.h>
#include <sys/wait.h>

#include "tests/test.h"

/* Turns each {...} that starts with a key into one word of JSON. */
static char *quote_json(const char *script)
{
    GString *out = g_string_new(NULL);
    unsigned depth = 0;

    for (const char *at = script; *at; at++) {
        if (*at == '{' && (depth || at[1] == '\'') && !depth++)
            g_string_append_c(out, '\'');
        g_string_append_c(out, depth && *at == '\'' ? '"' : *at);
        if (*at == '}' && depth && !--depth)
            g_string_append_c(out, '\'');
    }
    return g_string_free(out, false);
}

truce_component *shell_spawn(Bench *bench, ProgramSpec spec, const char *script)
{
    g_autofree char *body = quote_json(script);
    g_autofree char *whole = g_strconcat(
        "say() { printf '%s\\n' \"$1\"; }\n",
        "expect() { read -r line && [ \"$line\" = \"$1\" ] || exit 90; }\n", body, NULL);
    g_autoptr(GError) error = NULL;

    spec.argv = (const char *const[]){"sh", "-c", whole, NULL};
    spec.identity.name = spec.identity.name ? spec.identity.name : "sh";
    spec.stall = spec.stall ? spec.stall : G_TIME_SPAN_MINUTE;
    spec.patience = spec.patience ? spec.patience : G_TIME_SPAN_MINUTE;
    spec.grace = spec.grace ? spec.grace : G_TIME_SPAN_MINUTE;

    truce_component *program = program_spawn(bench->runtime, &spec, &error);
    if (!program)
        fail_msg("%s", error->message);
    return program;
}

static Duo duo_new(Bench *bench, ProgramSpec spec, const char *script, bool provides)
{
    spec.ports = &(truce_port){.provides = provides};
    spec.n_ports = 1;

    Duo duo = {shell_spawn(bench, spec, script), probe_spawn(bench->runtime, "probe")};
    Endpoint ends[] = {{duo.program, 0}, {duo.probe->self, 0}};
    duo.link = runtime_connect(ends[provides], ends[!provides], sample_protocol());
    duo.probe->on_message = probe_echo;
    return duo;
}

Duo shell_client(Bench *bench, ProgramSpec spec, const char *script)
{
    return duo_new(bench, spec, script, false);
}

Duo shell_server(Bench *bench, ProgramSpec spec, const char *script)
{
    return duo_new(bench, spec, script, true);
}

void shell_run(Bench *bench, truce_component *program, Outcome outcome)
{
    runtime_run(bench->runtime);
    if (component_outcome(program) != outcome)
        fail_msg("outcome %d, with fault %d (%" G_GINT64_FORMAT ")", component_outcome(program),
                 bench->fault.kind, bench->fault.number);
    assert_int_equal(bench->n_faults, outcome == OUTCOME_FAILED);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

void shell_await(Bench *bench, const Probe *probe, unsigned n_messages)
{
    while (probe->n_messages < n_messages)
        assert_int_equal(runtime_step(bench->runtime), RUN_GOING);
}

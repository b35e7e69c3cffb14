/* A host of a system, with the player among its types, that writes down what it hears. */
#pragma once

#include "tests/test.h"

#include "tests/controller/player.h"

#define SEEDED "[system]\nscheduler = seeded\nseed = 1\n"
#define NET "builtin:whiteboard/waiting-flat-square.l2net\n"
#define BOARD "[component board]\ntype = whiteboard\nlocking = waiting-flat-square\n"
#define PLAYER(name, script)                                                                       \
    "[component " name "]\ntype = player\nrequires = " NET "script = " script "\n"
#define ADAPTOR(clients) "[adaptor middle]\nserver = board\nclients = " clients "\n"
#define MOVE "Lock:1:1 Set:1:1:7 Unlock:1:1 point"

typedef struct {
    Stage stage;
    truce_system *system;
    GString *log, *warnings, *faults;
} Host;

static inline void host_hear(void *data, truce_news kind, const char *text)
{
    Host *host = data;
    GString *const pages[] = {host->log, host->warnings, host->faults};

    g_string_append_printf(pages[kind], "%s\n", text);
    if (g_str_has_prefix(text, "p has been in"))
        host->stage.released = true;
}

static inline int host_set_up(void **state)
{
    Host *host = *state = g_new0(Host, 1);

    host->system = truce_system_new(host);
    host->log = g_string_new(NULL);
    host->warnings = g_string_new(NULL);
    host->faults = g_string_new(NULL);
    truce_system_add_type(host->system, &truce_plugin);
    truce_system_listen(host->system, TRUCE_NEWS_LOG, host_hear);
    return 0;
}

static inline int host_tear_down(void **state)
{
    g_autofree Host *host = *state;

    truce_system_free(host->system);
    g_string_free(host->log, true);
    g_string_free(host->warnings, true);
    g_string_free(host->faults, true);
    return 0;
}

#define host_test(test) cmocka_unit_test_setup_teardown(test, host_set_up, host_tear_down)

static inline Host *host_load(void **state, const char *text)
{
    Host *host = *state;

    if (!truce_system_load_text(host->system, "test.ini", text))
        fail_msg("%s", truce_system_error(host->system));
    return host;
}

static inline Host *host_play(void **state, const char *text, truce_status expected)
{
    Host *host = host_load(state, text);
    truce_status status = truce_system_run(host->system);

    if (status != expected)
        fail_msg("status %d\n%s%s", status, host->warnings->str, host->faults->str);
    return host;
}

static inline truce_summary host_summary(const Host *host, size_t client)
{
    truce_summary summary = {0};

    assert_true(truce_system_summary(host->system, client, &summary));
    return summary;
}

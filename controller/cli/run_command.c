/* `truce run`: a run with a view, a time limit, and the signals of a terminal. */
#include <signal.h>

#include "controller/cli/command.h"
#include "controller/view/view.h"
#include "runtime/core/settings.h"

enum { NO_LIMIT = -1 };

/* timeout(1) signals a process and then its group. That is one interrupt, not an impatient two. */
enum { ECHO_MICROSECONDS = 50 * 1000 };

typedef struct {
    Run *run;
    Screen *screen;
    int64_t deaf_until;
} Console;

static void on_time_up(void *run)
{
    run_stop(run);
}

static void on_signal(void *data, int signal)
{
    Console *console = data;

    if (signal == SIGTSTP) {
        screen_erase_frame(console->screen);
        raise(SIGSTOP);
    } else if (signal != SIGINT && signal != SIGQUIT) {
        run_stop(console->run);
    } else if (g_get_monotonic_time() >= console->deaf_until) {
        console->deaf_until = g_get_monotonic_time() + ECHO_MICROSECONDS;
        run_hurry(console->run);
    }
}

/* Under nohup(1), a hang-up is not meant for us. */
static bool ignores_hang_up(void)
{
    struct sigaction action;

    return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void watch_signals(Runtime *runtime, Console *console)
{
    runtime_watch_signal(runtime, SIGINT, on_signal, console);
    runtime_watch_signal(runtime, SIGQUIT, on_signal, console);
    runtime_watch_signal(runtime, SIGTERM, on_signal, console);
    if (!ignores_hang_up())
        runtime_watch_signal(runtime, SIGHUP, on_signal, console);
    if (console->screen->live)
        runtime_watch_signal(runtime, SIGTSTP, on_signal, console);
}

static Status run_system(Screen *screen, const char *path, int64_t limit)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(System) system = command_load_system(path, &error);
    g_autoptr(Run) run = system ? run_new(system, SCHEDULER_SINGLE, &error) : NULL;
    if (!run)
        return command_refuse(screen, error);

    Runtime *runtime = run_graph(run)->runtime;
    g_autoptr(View) view = view_new(run, screen);
    Console console = {.run = run, .screen = screen};

    watch_signals(runtime, &console);
    if (limit != NO_LIMIT)
        alarm_set(runtime_add_alarm(runtime, on_time_up, run), limit);
    if (!run_to_end(run, &error))
        return command_refuse(screen, error);
    view_conclude(view);
    return run_is_faulty(run) ? STATUS_FAULT : STATUS_WELL;
}

static Status run_main(const Command *command, Screen *screen, char **argv)
{
    g_autofree char *duration = NULL;
    const GOptionEntry options[] = {
        {"for", 0, 0, G_OPTION_ARG_FILENAME, &duration,
         "Stop after this long, such as 500ms, 10s or 2m", "TIME"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) paths = command_parse(command, screen, options, argv);
    int64_t limit = NO_LIMIT;

    if (!paths)
        return STATUS_REFUSED;
    if (paths[1])
        return command_misused(command, screen, "one system at a time: '%s' is extra", paths[1]);
    if (command_file_is(paths[0], ".l2net"))
        return command_misused(command, screen, "%s is a net; only a system can be run", paths[0]);
    if (duration && !setting_parse_duration(duration, &limit))
        return command_misused(
            command, screen, "--for takes a number and a unit, such as 500ms, 10s or 2m, not '%s'",
            duration);
    return run_system(screen, paths[0], limit);
}

const Command command_run = {
    .name = "run",
    .operands = "SYSTEM.ini",
    .summary = "Run a system until its clients have finished.",
    .main = run_main,
};

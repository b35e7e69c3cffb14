#include "runtime/transport/process.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/sched/loop.h"

struct Process {
    Clock *clock;
    pid_t pid; /* 0 once it is reaped, when the number may be another's. */
    struct event *child_signal;
    void (*exited)(void *data, int wait_status);
    void *data;
};

/* Between fork() and exec(). */
static void set_up_child(void *parent)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(const pid_t *)parent)
        _exit(1); /* The parent died before it could be watched. */
}

void process_signal(Process *process, int signal)
{
    if (process->pid)
        kill(-process->pid, signal);
    /* It may have left its group, and this one must not miss. */
    if (process->pid && signal == SIGKILL)
        kill(process->pid, signal);
}

/* The group is killed first: until its leader is reaped, the number cannot be used again. */
static int reap(Process *process)
{
    int status = 0;

    process_signal(process, SIGKILL);
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    process->pid = 0;
    return status;
}

bool process_check(Process *process)
{
    siginfo_t info = {0};

    if (!process->pid)
        return true;
    waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT);
    if (!info.si_pid)
        return false;
    event_del(process->child_signal);
    process->exited(process->data, reap(process));
    return true;
}

static void on_child_signal(G_GNUC_UNUSED evutil_socket_t signal, G_GNUC_UNUSED short what,
                            void *data)
{
    Process *process = data;

    clock_tick(process->clock);
    process_check(process);
}

Process *process_spawn(Runtime *runtime, const ProcessSpec *spec, int *input, int *output,
                       GError **error)
{
    Process *process = g_new(Process, 1);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
    pid_t parent = getpid();

    *process = (Process){
        .clock = &runtime->home.clock,
        .child_signal = loop_catch(loop_of(runtime), SIGCHLD, on_child_signal, process),
        .exited = spec->exited,
        .data = spec->data,
    };
    if (!g_spawn_async_with_pipes(spec->folder, (char **)spec->argv, (char **)spec->environment,
                                  flags, set_up_child, &parent, &process->pid, input, output, NULL,
                                  error))
        g_clear_pointer(&process, process_free);
    return process;
}

void process_free(Process *process)
{
    if (process->pid)
        reap(process);
    event_free(process->child_signal);
    g_free(process);
}

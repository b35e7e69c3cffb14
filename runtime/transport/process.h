/* A child process, and whatever it starts.
 *
 * It leads a process group of its own, so that a terminal's Ctrl-C reaches only Truce, which has
 * cleaning up to do. It is killed if Truce dies, and the rest of its group is killed when it exits.
 */
#pragma once

#include "runtime/runtime.h"

typedef struct Process Process;

typedef struct {
    const char *const *argv;
    const char *const *environment;
    const char *folder;
    void (*exited)(void *data, int wait_status); /* Once, when it has been reaped. */
    void *data;
} ProcessSpec;

/* The caller gets pipes to its standard input and from its standard output. It inherits standard
 * error, and no other descriptor. */
Process *process_spawn(Runtime *runtime, const ProcessSpec *spec, int *input, int *output,
                       GError **error);

/* Signals its whole group, unless it has been reaped. */
void process_signal(Process *process, int signal);

/* Calls exited() now if that is due, and returns whether it has been called. */
bool process_check(Process *process);

/* Kills and reaps it if need be, with no call to exited(). */
void process_free(Process *process);

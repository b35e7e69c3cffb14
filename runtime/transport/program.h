/* Another program as a component, speaking JSON lines on its standard input and output.
 *
 * Connect its ports with runtime_connect(), before the runtime next runs. runtime_stop() closes its
 * input, once all that was sent to it is written, and waits for it to exit. A client, that is a
 * program with no providing port, is sent away in the same manner when its last link is closed;
 * however it then ends is no fault.
 */
#pragma once

#include "runtime/runtime.h"

/* The defaults, in microseconds. */
enum {
    PROGRAM_STALL = 5 * G_USEC_PER_SEC,
    PROGRAM_PATIENCE = 10 * G_USEC_PER_SEC,
    PROGRAM_GRACE = 2 * G_USEC_PER_SEC,
};

enum { PROGRAM_RATION = 32 << 20 };

/* Nothing in it need outlive program_spawn(). */
typedef struct {
    Identity identity;
    unsigned count;          /* How many copies share the name. */
    const char *const *argv; /* Ends with NULL. A name with no slash is looked up in PATH. */
    const char *folder;      /* Its working directory, or NULL for ours. */
    unsigned n_ports;
    const truce_port *ports; /* Their nets are not read. With one port, the name may be NULL. */

    /* 0 for the default. */
    int64_t stall;    /* For it to take some of its input, when the pipe is full or closed. */
    int64_t patience; /* For it to exit, once a server's input or any program's output is closed. */
    int64_t grace;    /* For a client that was sent away to exit, and from SIGTERM to SIGKILL. */
    size_t ration;    /* Bytes read from it while it and its peer wait for each other. */
} ProgramSpec;

/* Fails, in G_SPAWN_ERROR, if the program cannot be started or the scheduler is the seeded one. */
truce_component *program_spawn(Runtime *runtime, const ProgramSpec *spec, GError **error);

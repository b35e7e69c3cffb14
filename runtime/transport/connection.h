/* The peer of a socket as a component, speaking the same JSON lines as a program.
 *
 * Connect its ports with runtime_connect(), before the runtime next runs. runtime_stop() closes the
 * socket, once all that was sent to the peer is written. The scheduler must not be the seeded one.
 */
#pragma once

#include "runtime/runtime.h"
#include "runtime/transport/address.h"

/* Nothing in it need outlive the call. */
typedef struct {
    Identity identity;
    unsigned n_ports;
    const truce_port *ports; /* As for a program. */
} ConnectionSpec;

/* A client that has connected. It takes the descriptor. Anyone may connect, so this one's faults do
 * not make the runtime faulty. It ends when it hangs up or its last link closes. If it closes only
 * its own direction, there is an EVENT_SPENT, and it goes on receiving. */
truce_component *connection_accept(Runtime *runtime, const ConnectionSpec *spec, int fd);

/* What such a client is to read in its last line. The first reason stands. */
void connection_explain(truce_component *component, const char *reason);

/* A server. There is an EVENT_HINDERED if it is away, and an EVENT_REACHED when it is not. What it
 * is sent until then waits. It finishes when the connection is lost. */
truce_component *connection_dial(Runtime *runtime, const ConnectionSpec *spec,
                                 const Address *address);

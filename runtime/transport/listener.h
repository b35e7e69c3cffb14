/* A bound socket, as a component with no links. Stopping it closes the socket, and removes its
 * file unless another has taken that place. It emits EVENT_HINDERED when it cannot accept. */
#pragma once

#include "runtime/runtime.h"
#include "runtime/transport/address.h"

/* A callback of the runtime. It takes the descriptor. */
typedef void (*Greeter)(void *data, int fd);

/* Only its owner can use a Unix socket. One that nobody listens on is replaced; any other file in
 * the way is an error, in G_FILE_ERROR. The scheduler must not be the seeded one. */
truce_component *listener_spawn(Runtime *runtime, const Address *address, Identity identity,
                                GError **error);

/* With no greeter, as at first, those who connect wait in the system's backlog. */
void listener_set_greeter(truce_component *component, Greeter greet, void *data);

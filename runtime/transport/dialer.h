/* Connects to an address, and tries again, ever more slowly, until that works. */
#pragma once

#include "runtime/runtime.h"
#include "runtime/transport/address.h"

typedef struct Dialer Dialer;

/* Neither is called before the runtime next runs. */
typedef struct {
    void (*connected)(void *data, int fd); /* It takes the descriptor, and may free the dialer. */
    void (*missed)(void *data, const char *reason); /* After the first attempt only. */
    void *data;
} DialerHandlers;

Dialer *dialer_new(Runtime *runtime, const Address *address, DialerHandlers handlers);
void dialer_free(Dialer *dialer);

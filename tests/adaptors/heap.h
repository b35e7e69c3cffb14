/* Counts what the whole process takes from the heap, GLib included. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t allocations; /* So far. */
    uint64_t bytes;       /* In use now. */
} Heap;

Heap heap_look(void);

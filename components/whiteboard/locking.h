/* The ways of locking a whiteboard. The whiteboard and the actors are both driven by these traits,
 * and each way has a net that says the same. */
#pragma once

#include "runtime/truce.h"

/* What one lock covers. */
typedef enum { SPAN_NOTHING, SPAN_SQUARE, SPAN_ROW, SPAN_FIELD } Span;

/* What a client must be inside to ask for a lock. */
typedef enum { FRAME_NONE, FRAME_GATE, FRAME_TRANSACTION } Frame;

typedef struct {
    const char *net;
    Span span;
    bool waits; /* For a lock that another holds. Otherwise the answer is Denied. */
    bool nests; /* A holder may lock again, and must then unlock as often. */
    Frame frame;
} Locking;

enum { N_LOCKINGS = 15 };

/* In the same order. The names end with NULL. */
extern const Locking lockings[N_LOCKINGS];
extern const char *const locking_names[N_LOCKINGS + 1];

#define LOCKING_KEY(words)                                                                         \
    {                                                                                              \
        .name = "locking", .kind = TRUCE_KEY_CHOICE, .choices = locking_names,                     \
        .preset = "polling-flat-square", .help = (words)                                           \
    }

/* As many as the nets' Coord has values. */
enum { MAX_EXTENT = 1024 };

typedef struct {
    int16_t x, y;
} Point;

/* Names the lock that covers a point. It is below MAX_EXTENT * MAX_EXTENT. */
static inline uint32_t locking_key(const Locking *locking, Point at)
{
    uint32_t x = locking->span == SPAN_SQUARE ? (uint32_t)at.x : 0;
    uint32_t y = locking->span != SPAN_FIELD ? (uint32_t)at.y : 0;

    return y * MAX_EXTENT + x;
}

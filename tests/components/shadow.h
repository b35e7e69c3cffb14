/* What a small whiteboard should hold, going by what its clients have written, committed and
 * undone. A function that returns text says what is wrong, or gives NULL. `real` is the board. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Not square, so that a mix-up of x and y shows; and a set of squares fits in 64 bits. */
enum { SHADOW_WIDTH = 8, SHADOW_HEIGHT = 6, SHADOW_SQUARES = SHADOW_WIDTH * SHADOW_HEIGHT };

typedef enum {
    FATE_OPEN,
    FATE_COMMIT,
    FATE_UNDO,
    FATE_EITHER, /* Its client died before the commit was confirmed: all of it stays, or none. */
} Fate;

/* The transaction of one client. */
typedef struct {
    Fate fate;
    bool shown; /* Some of it has been taken as final. */
} Draft;

/* Starts zeroed. */
typedef struct {
    uint16_t committed[SHADOW_SQUARES];
    uint16_t drafted[SHADOW_SQUARES];
    Draft *drafts[SHADOW_SQUARES]; /* That has written each square, or NULL. */
} Shadow;

/* A client is about to read or write a square. `draft` is NULL if it has no transactions. */
const char *shadow_touch(Shadow *shadow, const uint16_t *real, const Draft *draft, unsigned square);

/* These three come after shadow_touch(). The last is for a write that the client did not ask for.
 */
uint16_t shadow_read(const Shadow *shadow, unsigned square);
void shadow_write(Shadow *shadow, Draft *draft, unsigned square, uint16_t value);
const char *shadow_write_back(const Shadow *shadow, const Draft *draft, unsigned square,
                              uint16_t value);

/* The draft's client has died. */
void draft_orphan(Draft *draft);

/* The transaction is over, so the board must show its fate. */
const char *shadow_settle(Shadow *shadow, const uint16_t *real, const Draft *draft);

const char *shadow_compare(const Shadow *shadow, const uint16_t *real);

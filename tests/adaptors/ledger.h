/* The truth about a 3 x 3 bank: every write has a number of its own, and in the end either stands
 * or has been undone. It knows nothing of locks, and judges only by the values that are seen. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { LEDGER_SIZE = 3, LEDGER_CELLS = LEDGER_SIZE * LEDGER_SIZE, LEDGER_OUTSIDER = -1 };

typedef struct {
    GArray *writes;
    GArray *order; /* The numbers of the writes, as the server first carried them out. */
} Ledger;

void ledger_init(Ledger *ledger);
void ledger_clear(Ledger *ledger);

/* A value that has never been written. It is pending until its owner settles. */
int64_t ledger_new_write(Ledger *ledger, int owner, int cell);
void ledger_carried_out(Ledger *ledger, int64_t value);
void ledger_settle(Ledger *ledger, int owner, bool undone);

/* The server has cancelled the owner's writes, from that place in `order` on, unasked. */
void ledger_roll_back(Ledger *ledger, int owner, unsigned first);

/* Whether that has hit a write which its owner believes to stand. */
bool ledger_has_lost_write(const Ledger *ledger);

/* Each returns what is wrong, or NULL. */
const char *ledger_read(Ledger *ledger, int reader, int cell, int64_t value);
const char *ledger_audit(const Ledger *ledger, const int64_t cells[LEDGER_CELLS]);

#include "components/whiteboard/locking.h"

#include <stddef.h>

/* clang-format off */
#define EACH_LOCKING(X)                                                                            \
    /* name                     span          waits  nests  frame */                               \
    X("none",                   SPAN_NOTHING, false, false, FRAME_NONE)                            \
    X("polling-flat-square",    SPAN_SQUARE,  false, false, FRAME_NONE)                            \
    X("polling-flat-row",       SPAN_ROW,     false, false, FRAME_NONE)                            \
    X("polling-flat-field",     SPAN_FIELD,   false, false, FRAME_NONE)                            \
    X("polling-nested-square",  SPAN_SQUARE,  false, true,  FRAME_NONE)                            \
    X("polling-nested-row",     SPAN_ROW,     false, true,  FRAME_NONE)                            \
    X("polling-nested-field",   SPAN_FIELD,   false, true,  FRAME_NONE)                            \
    X("waiting-flat-square",    SPAN_SQUARE,  true,  false, FRAME_NONE)                            \
    X("waiting-flat-row",       SPAN_ROW,     true,  false, FRAME_NONE)                            \
    X("waiting-flat-field",     SPAN_FIELD,   true,  false, FRAME_NONE)                            \
    X("waiting-nested-square",  SPAN_SQUARE,  true,  true,  FRAME_NONE)                            \
    X("waiting-nested-row",     SPAN_ROW,     true,  true,  FRAME_NONE)                            \
    X("waiting-nested-field",   SPAN_FIELD,   true,  true,  FRAME_NONE)                            \
    X("layered",                SPAN_SQUARE,  false, false, FRAME_GATE)                            \
    X("transactional",          SPAN_SQUARE,  false, false, FRAME_TRANSACTION)
/* clang-format on */

#define TRAITS(name, ...) {"builtin:whiteboard/" name ".l2net", __VA_ARGS__},
#define NAME(name, ...) name,

const Locking lockings[N_LOCKINGS] = {EACH_LOCKING(TRAITS)};
const char *const locking_names[N_LOCKINGS + 1] = {EACH_LOCKING(NAME) NULL};

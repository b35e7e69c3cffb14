/* Cuts bytes into lines, however they are split between reads. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { FRAMER_MAX_LINE = 1 << 20 }; /* Bytes, not counting the line's end. */

/* Borrowed bytes, with no zero after them. */
typedef struct {
    const char *start;
    size_t length;
} Span;

/* All zeros is a framer that has seen nothing. */
typedef struct {
    GString *partial; /* A line that began in an earlier piece. */
    bool spent;       /* `partial` has been handed out. */
} Framer;

typedef enum {
    FRAME_LINE,     /* Without its end or a byte order mark, and not blank. */
    FRAME_MORE,     /* The input is used up. */
    FRAME_TOO_LONG, /* The line given is only its start, and nothing can follow. */
} Frame;

/* Takes the next line off the front of `input`. The line lasts until the next call. */
Frame framer_next(Framer *framer, Span *input, Span *line);

void framer_clear(Framer *framer);

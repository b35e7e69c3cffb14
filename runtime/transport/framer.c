#include "runtime/transport/framer.h"

#include <string.h>

static Span skip(Span span, size_t count)
{
    return (Span){span.start + count, span.length - count};
}

static bool is_blank(Span line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!g_ascii_isspace(line.start[i]))
            return false;
    return true;
}

static Span without_mark(Span line)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t length = strlen(mark);

    return line.length >= length && !memcmp(line.start, mark, length) ? skip(line, length) : line;
}

/* Keeps no more than it takes to see that the line is too long, even if it ends in a CR. */
static Span keep(Framer *framer, Span piece)
{
    if (!framer->partial)
        framer->partial = g_string_new(NULL);
    size_t room = FRAMER_MAX_LINE + 2 - framer->partial->len;
    g_string_append_len(framer->partial, piece.start, (gssize)MIN(piece.length, room));
    return (Span){framer->partial->str, framer->partial->len};
}

Frame framer_next(Framer *framer, Span *input, Span *line)
{
    for (;;) {
        if (framer->spent)
            framer_clear(framer);
        if (!input->length)
            return FRAME_MORE;

        const char *end = memchr(input->start, '\n', input->length);
        *line = (Span){input->start, end ? (size_t)(end - input->start) : input->length};
        *input = skip(*input, line->length + (end != NULL));
        if (!end || framer->partial) {
            *line = keep(framer, *line);
            framer->spent = end != NULL;
        }
        if (line->length && line->start[line->length - 1] == '\r')
            line->length--;
        if (line->length > FRAMER_MAX_LINE)
            return FRAME_TOO_LONG;
        *line = without_mark(*line);
        if (end && !is_blank(*line))
            return FRAME_LINE;
    }
}

void framer_clear(Framer *framer)
{
    if (framer->partial)
        g_string_free(framer->partial, true);
    *framer = (Framer){0};
}

/* The JSON-lines format, to and from messages. It knows no descriptor, process or runtime. */
#pragma once

#include <jansson.h>

#include "runtime/trace/event.h"
#include "runtime/transport/framer.h"

enum { LINE_NO_LINK = -1 };

/* What a line says of where it belongs. */
typedef struct {
    const char *port; /* Or NULL. */
    int64_t link;     /* Or LINE_NO_LINK. */
} LineAddress;

/* A line is read in two steps, since its address decides which protocol it must fit. */
typedef struct {
    /* From line_parse(). */
    const char *checkpoint; /* Its name, or NULL for a message. */
    double reward;
    LineAddress address;

    /* From line_bind(). */
    const truce_signature *signature;
    truce_value args[TRUCE_MAX_FIELDS];

    Fault fault; /* When either has failed. */

    Span text;
    json_t *json;
    char *words, *excerpt;
} Line;

/* `line` must be cleared afterwards, whatever the result, and the text must last until then. */
bool line_parse(Line *line, Span text);

/* Checks a message against the protocol of its link, which may be NULL. */
bool line_bind(Line *line, const truce_protocol *protocol, bool from_server);

/* Makes it the line's fault, with a copy of its text and the start of the line. Returns false. */
bool line_refuse(Line *line, Fault fault);

void line_clear(Line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)

/* These append one whole line. */
void line_write_message(GString *out, LineAddress address, const truce_signature *signature,
                        const truce_value *args);
void line_write_closed(GString *out, LineAddress address);

/* The adaptation log, thinned out until a person can follow it.
 *
 * Reports of one kind about one kind of client are a topic. The first few of a topic are told. The
 * rest are only counted, until the topic has its turn: then the next one is told, with the count.
 */
#pragma once

#include "controller/system/graph.h"

/* Starts the count at the end of a line. */
#define LOGBOOK_MORE " … and "

typedef struct Logbook Logbook;

/* Is lent one line, with no newline. */
typedef void (*LogbookReader)(void *data, const char *line);

Logbook *logbook_new(const Graph *graph, LogbookReader reader, void *data);
void logbook_free(Logbook *logbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logbook, logbook_free)

/* For routine reports. One that is only counted costs no formatting and no memory. */
void logbook_note(Logbook *logbook, const Junction *junction, const Report *report);

/* Gives the turn to the next topic that has a count and has not died down. */
void logbook_turn(Logbook *logbook);

/* Appends a line for each topic that has a count left. */
void logbook_remainder(const Logbook *logbook, GString *out);

/* Appends a line for each topic, with its count over the whole run. */
void logbook_digest(const Logbook *logbook, GString *out);

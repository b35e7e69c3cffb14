/* The adaptation log, thinned out until a person can follow it.
 *
 * Reports of one kind about one kind of client are a topic. The first few of a topic are told. The
 * rest are only counted, until the topic has its turn: then the next one is told, with the count.
 */
#pragma once

#include "controller/system/graph.h"

typedef struct Journal Journal;

/* Is lent one line, with no newline. */
typedef void (*JournalReader)(void *data, const char *line);

Journal *journal_new(const Graph *graph, JournalReader reader, void *data);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* For routine reports. One that is only counted costs no formatting and no memory. */
void journal_note(Journal *journal, const Junction *junction, const Report *report);

/* Gives the turn to the next topic that has a count and has not died down. */
void journal_turn(Journal *journal);

/* Appends a line for each topic that has a count left. */
void journal_remainder(const Journal *journal, GString *out);

/* Appends a line for each topic, with its count over the whole run. */
void journal_digest(const Journal *journal, GString *out);

/* `map.FROM = TO(field = EXPR, …)`: how one message is made from another. A line is first read for
 * its form alone, and then compiled for each pair of protocols that has both messages. */
#pragma once

#include "nets/model/net.h"

/* Its source must outlive it. */
typedef struct {
    char *from, *to;
    Location from_where;
    Location to_where; /* Where the right-hand side starts. */
    size_t length;     /* Of the right-hand side. */
} MapLine;

MapLine *map_line_parse(const char *from, Location from_where, Location value, size_t length,
                        GError **error);
void map_line_free(MapLine *line);

/* Sets `fields[i]` for each field of `to` that the line names, and leaves the others alone. The
 * variables of the expressions are the fields of `from`. The caller owns the expressions, also
 * after a failure. */
bool map_line_compile(const MapLine *line, const truce_signature *from, const truce_signature *to,
                      Expr *fields[TRUCE_MAX_FIELDS], GError **error);

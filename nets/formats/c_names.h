/* What the parts of a net are called in C.
 *
 * A name keeps its spelling and its case, so the net's own names never collide by folding. All but
 * fields stand behind a prefix, the net's name in lower case, which keeps them apart from keywords
 * and macros. What can still go wrong is refused, by name.
 */
#pragma once

#include "nets/model/net.h"

typedef struct {
    const Net *net;
    char *prefix;
    GPtrArray *types;    /* The named ranges and enumerations that messages use, each once. */
    GHashTable *symbols; /* From each name at file scope to words for what has it. */
} CNames;

/* Errors are in the SOURCE_ERROR domain. */
CNames *c_names_new(const Net *net, GError **error);

void c_names_free(CNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CNames, c_names_free)

/* The caller frees these. */
char *c_names_type(const CNames *names, const truce_type *type);
char *c_names_field(const truce_field *field);

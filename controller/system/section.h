/* An `.ini` file as sections of keys and values, each with its position, and no meaning yet. */
#pragma once

#include <stdint.h>

#include "nets/model/source.h"

enum { SECTION_MAX_SECTIONS = 1 << 14, SECTION_MAX_ENTRIES = 1 << 12 };

/* A piece of the source, with no blanks around it. */
typedef struct {
    Location where;
    size_t length;
} Span;

Span span_part(Span span, size_t from, size_t to);

/* What is inside, if one pair of quotes encloses the whole. */
Span span_unquote(Span span);

/* The caller owns the copy. */
char *span_text(Span span);

typedef struct {
    char *key; /* In lower case up to its first dot. No two in a section are the same. */
    Location where;
    Span value; /* Not empty, and without its comment. */
    char *text; /* The value, unquoted. */
} Entry;

/* `[kind name]` and the lines under it. */
typedef struct {
    char *kind; /* In lower case. */
    char *name; /* Empty if there is none. */
    Location where, name_where;
    GPtrArray *entries;
} Section;

/* The file's sections, in order. The source must outlive them. */
GPtrArray *section_read_all(const Source *source, GError **error);

/* The entry with that key, or NULL. */
const Entry *section_find(const Section *section, const char *key);

/* What follows "FAMILY." in the key, or NULL if it does not start so. */
const char *entry_suffix(const Entry *entry, const char *family);

/* Fails unless the value is a whole number in the range. */
bool entry_number(const Entry *entry, uint64_t low, uint64_t high, uint64_t *number,
                  GError **error);

/* Fails on a key that is none of `keys`, which end in NULL. A family is listed as "map.NAME". */
bool entry_refuse(const Entry *entry, const char *const *keys, GError **error);

/* Fails unless a name can be shown as it is, and be written in a joint. */
bool section_check_name(const char *name, Location where, GError **error);

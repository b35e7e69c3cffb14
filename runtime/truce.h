/* What the author of a component needs.
 *
 * A component is private state and a table of handlers. A handler runs to completion, and never
 * while another handler of the same component runs.
 *
 * One rule of ownership holds throughout: arguments are lent. What Truce passes to a handler lives
 * until the handler returns, and Truce copies what is passed to it. Keep a string for longer with
 * truce_value_ref().
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRUCE_API __attribute__((visibility("default")))

/* Values */

typedef enum {
    TRUCE_ANY, /* No value: the `_` of a pattern. Never in a message. */
    TRUCE_INT,
    TRUCE_BOOL,
    TRUCE_NAME, /* A member of an enumeration. Equal names are equal values, across types. */
    TRUCE_STRING,
} truce_kind;

typedef struct truce_string truce_string;

typedef struct {
    truce_kind kind;
    union {
        int64_t integer; /* TRUCE_INT, and 0 or 1 for TRUCE_BOOL */
        truce_string *string;
    };
} truce_value;

static inline truce_value truce_int(int64_t integer)
{
    return (truce_value){.kind = TRUCE_INT, .integer = integer};
}

static inline truce_value truce_bool(bool truth)
{
    return (truce_value){.kind = TRUCE_BOOL, .integer = truth};
}

/* A member of an enumeration. The name is kept for good, so pass declared names only. */
TRUCE_API truce_value truce_name(const char *name);

/* A counted copy of `length` bytes of UTF-8. The caller owns one reference. */
TRUCE_API truce_value truce_text(const char *text, size_t length);

/* The characters of a string or a name, ending in a zero byte. `length` may be NULL. */
TRUCE_API const char *truce_value_text(truce_value value, size_t *length);

/* These do nothing to a value that is not a string. */
TRUCE_API truce_value truce_value_ref(truce_value value);
TRUCE_API void truce_value_unref(truce_value value);

/* Signatures */

enum { TRUCE_MAX_FIELDS = 16 };

typedef struct {
    truce_kind kind;
    const char *name;
    int64_t low, high;          /* Of an integer; otherwise 0 and the last member's position. */
    const truce_value *members; /* Of an enumeration. */
} truce_type;

typedef struct {
    const char *name;
    const truce_type *type;
} truce_field;

typedef enum {
    TRUCE_REQUEST, /* Locking, from the client. */
    TRUCE_REPLY,   /* Locking, from the server. */
    TRUCE_ACTION,  /* Work, from the client. */
    TRUCE_RESULT,  /* An action's answer, from the server. */
    TRUCE_UNTYPED, /* On a link with no protocol: two strings, the name and the JSON arguments. */
} truce_role;

typedef struct {
    const char *name;
    truce_role role;
    unsigned index; /* Its position in its protocol. */
    unsigned n_fields;
    const truce_field *fields;
} truce_signature;

/* The messages that may cross a link. Both ends of a link use the same protocol. */
typedef struct {
    const char *name;
    unsigned n_signatures;
    const truce_signature *signatures;
} truce_protocol;

/* The message of that name, or NULL. Look it up once and keep it. */
TRUCE_API const truce_signature *truce_protocol_find(const truce_protocol *protocol,
                                                     const char *name);

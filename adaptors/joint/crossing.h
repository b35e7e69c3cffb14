/* How a message of one net becomes a message of another: by name, or as a `map` line says. */
#pragma once

#include "adaptors/joint/parcel.h"

typedef struct {
    const Message *from;
    const Message *to;  /* NULL if there is no counterpart. */
    Location where;     /* Of the `map` line; its source is NULL if there is none. */
    uint32_t unsourced; /* The fields of `to` that nothing gives a value, a bit for each. */
    bool verbatim;      /* The fields are the same, and every value fits. */

    /* Over the fields of `from`. NULL where the receiver's marking fills the field. */
    Expr *fields[TRUCE_MAX_FIELDS];
} Crossing;

/* One crossing for each message of a net, in its order. */
typedef struct {
    unsigned n;
    Crossing of[];
} Crossings;

/* With `fill`, a field that the receiver's marking fixes is left to it, unless a line names it.
 * `maps` is NULL or holds MapLines. Fails only on a wrong line. */
Crossings *crossings_new(const Net *from, const Net *to, bool to_server, const GPtrArray *maps,
                         bool fill, GError **error);
void crossings_free(Crossings *crossings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crossings, crossings_free)

/* Fails on a line that applies to no pair of the server and one of the clients. Nets may be NULL.
 */
bool crossings_check_lines(const GPtrArray *maps, const Net *server, const Net *const *clients,
                           unsigned n_clients, GError **error);

/* Whether the marking of the receiver decides this field, as it does a ticket. */
bool crossing_field_is_fixed(const Net *net, const Message *message, unsigned field);

/* Why a field got no value. EXPR_OK means that the value is not of the field's type. */
typedef struct {
    const truce_field *field;
    ExprStatus status;
} Misfit;

/* Computes one field; the caller owns `value` on success. */
bool crossing_evaluate(const Expr *expr, const truce_field *field, const truce_value *args,
                       truce_value *value, Misfit *misfit);

/* Writes the counterpart into an empty parcel, with TRUCE_ANY for what the marking is to fill. */
bool crossing_apply(const Crossing *crossing, const truce_value *args, Parcel *parcel,
                    Misfit *misfit);

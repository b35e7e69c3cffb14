#include "nets/engine/print.h"

#include <inttypes.h>

enum { MOST_ROWS_PRINTED = 12 };

static void print_token(GString *out, size_t start, const Place *place, const truce_value *token,
                        int64_t count)
{
    if (out->len > start)
        g_string_append(out, ", ");
    if (count > 1)
        g_string_append_printf(out, "%" PRId64 " * ", count);
    g_string_append(out, place->name);
    tuple_print(out, token, place->n_fields);
}

void marking_print(GString *out, const Marking *marking)
{
    const Net *net = marking->net;
    size_t start = out->len;

    for (const Place *place = net->places; place < net->places + net->n_places; place++) {
        const Bag *bag = &marking->bags[place->index];
        if (place->starts_full || !bag->total)
            continue;
        if (!place->n_fields)
            print_token(out, start, place, NULL, bag->total);
        for (int row = 0; row < MIN(bag->n_rows, MOST_ROWS_PRINTED); row++)
            print_token(out, start, place, bag_row(bag, row), bag->counts[row]);
        if (bag->n_rows > MOST_ROWS_PRINTED)
            g_string_append_printf(out, " and %d more", bag->n_rows - MOST_ROWS_PRINTED);
    }
    if (out->len == start)
        g_string_append(out, "no tokens");
}

void message_print(GString *out, const truce_signature *signature, const truce_value *args)
{
    g_string_append(out, signature->name);
    tuple_print(out, args, signature->n_fields);
}

void moves_print(GString *out, const Moves *moves)
{
    truce_value args[TRUCE_MAX_FIELDS];

    for (unsigned i = 0; i < moves->n; i++) {
        Move move = moves_get(moves, i);
        move_args(move, args);
        g_string_append(out, i ? ", " : "");
        message_print(out, move.transition->message->signature, args);
    }
}

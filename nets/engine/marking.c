#include "nets/engine/marking.h"

#include "nets/engine/room.h"

static void fill_with_every_colour(Bag *bag, const Place *place, truce_value *token, unsigned field)
{
    if (field == place->n_fields) {
        bag_add(bag, token, 1);
        return;
    }
    for (uint64_t i = 0; i < type_size(place->fields[field].type); i++) {
        token[field] = type_value(place->fields[field].type, i);
        fill_with_every_colour(bag, place, token, field + 1);
    }
}

static Marking *allocate(const Net *net)
{
    Marking *marking = g_malloc0(sizeof *marking + net->n_places * sizeof(Bag));

    marking->net = net;
    return marking;
}

Marking *marking_new(const Net *net)
{
    Marking *marking = allocate(net);
    truce_value token[TRUCE_MAX_FIELDS];

    for (const Place *place = net->places; place < net->places + net->n_places; place++) {
        Bag *bag = &marking->bags[place->index];
        bag_init(bag, place->n_fields);
        if (place->starts_full)
            fill_with_every_colour(bag, place, token, 0);
        else if (!place->n_fields)
            bag->total = place->n_initial;
        for (size_t i = 0; place->n_fields && i < place->n_initial; i++)
            bag_add(bag, place->initial + i * place->n_fields, 1);
    }
    return marking;
}

Marking *marking_copy(const Marking *marking)
{
    Marking *copy = allocate(marking->net);

    copy->unrest = marking->unrest;
    for (unsigned p = 0; p < marking->net->n_places; p++)
        bag_init_copy(&copy->bags[p], &marking->bags[p]);
    return copy;
}

void marking_free(Marking *marking)
{
    for (unsigned p = 0; p < marking->net->n_places; p++)
        bag_clear(&marking->bags[p]);
    g_free(marking);
}

bool marking_equal(Marking *a, Marking *b)
{
    for (unsigned p = 0; p < a->net->n_places; p++)
        if (!bag_equal(&a->bags[p], &b->bags[p]))
            return false;
    return true;
}

uint64_t marking_hash(const Marking *marking)
{
    uint64_t hash = 0;

    for (unsigned p = 0; p < marking->net->n_places; p++)
        hash = hash_mix(hash, bag_hash(&marking->bags[p]));
    return hash;
}

void marking_add(Marking *marking, const Place *place, const truce_value *token, int64_t count,
                 Trail *trail)
{
    room_ensure(trail->changes, trail->room_changes, trail->n_changes + 1);
    room_ensure(trail->values, trail->room_values, trail->n_values + place->n_fields);

    /* The token may be a row of the very bag that is about to change, so use the trail's copy. */
    truce_value *copy = trail->values + trail->n_values;
    tuple_copy(copy, token, place->n_fields);
    trail->changes[trail->n_changes++] = (Change){place, count, trail->n_values};
    trail->n_values += place->n_fields;
    marking_change(marking, place, copy, count);
}

void marking_rewind(Marking *marking, Trail *trail, unsigned n_changes)
{
    while (trail->n_changes > n_changes) {
        const Change *change = &trail->changes[--trail->n_changes];
        marking_change(marking, change->place, trail_token(trail, change), -change->count);
        tuple_unref(trail_token(trail, change), change->place->n_fields);
        trail->n_values = change->at;
    }
}

uint64_t trail_effect(const Trail *trail, unsigned first)
{
    uint64_t sum = 0;

    for (unsigned i = first; i < trail->n_changes; i++) {
        const Change *change = &trail->changes[i];
        uint64_t token = tuple_hash(hash_mix(0, change->place->index), trail_token(trail, change),
                                    change->place->n_fields);
        sum += token * (uint64_t)change->count;
    }
    return sum;
}

void trail_init_copy(Trail *trail, const Trail *original)
{
    *trail = *original;
    trail->changes = g_memdup2(original->changes, original->room_changes * sizeof(Change));
    trail->values = g_new(truce_value, original->room_values);
    tuple_copy(trail->values, original->values, original->n_values);
}

void trail_reset(Trail *trail)
{
    tuple_unref(trail->values, trail->n_values);
    trail->n_changes = trail->n_values = 0;
}

void trail_clear(Trail *trail)
{
    trail_reset(trail);
    g_free(trail->changes);
    g_free(trail->values);
    *trail = (Trail){0};
}

#include "nets/search/guess.h"

#include <inttypes.h>

enum {
    FEW = 4,            /* A type this small is tried whole, like an enumeration. */
    MOST_PICKED = 64,   /* Resources among which an answer picks. */
    MOST_SOLVED = 1024, /* Values tried for a field from which a resource may be computed. */
    MOST_SEEDS = 16,
    NEIGHBOURS = 3, /* A seed, the number before it and the number after it. */
};

truce_value guess_value(const truce_type *type, uint64_t number)
{
    char text[24];

    if (type->kind == TRUCE_STRING)
        return truce_text(text, (size_t)g_snprintf(text, sizeof text, "%" PRIu64, number));
    if (type->kind == TRUCE_INT && type_admits(type, truce_int((int64_t)number)))
        return truce_int((int64_t)number);
    return type_value(type, number % type_size(type));
}

bool guess_tries_each(const Variable *variable)
{
    return variable->traits &&
           (variable->traits & TRAIT_RESOURCE || variable->type->kind == TRUCE_NAME ||
            type_size(variable->type) <= FEW);
}

static Sample each_of_type(const truce_type *type, uint64_t number, truce_value *value)
{
    if (number >= type_size(type))
        return SAMPLE_END;
    *value = type_value(type, number);
    return SAMPLE_EACH;
}

/* The numbers near which a guard is likely to change its mind. */
static unsigned gather_seeds(const Transition *transition, const truce_value *values,
                             truce_kind kind, truce_value *seeds)
{
    const Expr *guard = transition->guard;
    unsigned n = 0;

    for (unsigned i = 0; guard && i < guard->n_ops && n < MOST_SEEDS; i++) {
        const Op *op = &guard->ops[i];
        if (op->code == OP_CONSTANT && op->constant.kind == kind)
            seeds[n++] = op->constant;
        else if (op->code == OP_VARIABLE && values && values[op->operand].kind == kind)
            seeds[n++] = values[op->operand];
    }
    return n;
}

/* Round 0 is the seed itself, round 1 the number before it, and later rounds count up from it. */
static Sample near_seed(truce_value seed, uint64_t round, truce_value *value)
{
    int64_t offset = round == 1 ? -1 : (int64_t)round - (round > 0);

    if (seed.kind != TRUCE_INT) {
        *value = round ? VALUE_ANY : value_ref(seed);
        return round ? SAMPLE_SKIP : SAMPLE_ENOUGH;
    }
    *value = truce_int(0);
    return __builtin_add_overflow(seed.integer, offset, &value->integer) ? SAMPLE_SKIP
                                                                         : SAMPLE_ENOUGH;
}

/* Some one value that works. Each token can rule out one, which bounds the tries. */
static Sample any_that_works(const Guess *guess, const Transition *transition,
                             const truce_type *type, const truce_value *values, uint64_t number,
                             truce_value *value)
{
    truce_value seeds[MOST_SEEDS];
    unsigned n_seeds = gather_seeds(transition, values, type->kind, seeds);
    uint64_t round = number / (n_seeds + 1);
    unsigned which = number % (n_seeds + 1);

    if (round > (uint64_t)guess->marking->unrest + (n_seeds ? MOST_PICKED : NEIGHBOURS))
        return SAMPLE_END;
    if (which)
        return near_seed(seeds[which - 1], round, value);
    *value = guess_value(type, guess->fresh + round);
    return SAMPLE_ENOUGH;
}

/* Both ends of a range; then, if the guard takes neither, what its constants suggest. */
static Sample two_keys(const Transition *transition, unsigned variable, uint64_t number,
                       truce_value *value)
{
    const truce_type *type = transition->variables[variable].type;
    truce_value seeds[MOST_SEEDS];

    if (number < MIN(2, type_size(type))) {
        *value = type_size(type) == UINT64_MAX ? guess_value(type, number + 1)
                                               : type_value(type, number * (type_size(type) - 1));
        return SAMPLE_EACH;
    }
    if (number < 2 || !transition->guard || !(transition->guard->reads >> variable & 1))
        return SAMPLE_END;

    unsigned n_seeds = gather_seeds(transition, NULL, type->kind, seeds);
    if (number - 2 >= (uint64_t)n_seeds * NEIGHBOURS)
        return SAMPLE_END;
    return near_seed(seeds[(number - 2) % n_seeds], (number - 2) / n_seeds, value);
}

static Sample from_focus(const Guess *guess, const Variable *variable, uint64_t number,
                         truce_value *value)
{
    if (number >= NET_MAX_RESOURCE_FIELDS)
        return SAMPLE_END;
    if (!(variable->traits >> number & 1))
        return SAMPLE_SKIP;
    *value = value_is_any(guess->focus[number]) ? guess_value(variable->type, 1)
                                                : value_ref(guess->focus[number]);
    return SAMPLE_EACH;
}

/* A number of which the net says nothing may well be a lease, and the longest is the safest. */
static Sample indifferent(const Guess *guess, const truce_type *type, uint64_t number,
                          truce_value *value)
{
    bool bounded = type->kind == TRUCE_INT && type_size(type) != UINT64_MAX;

    if (number)
        return SAMPLE_END;
    *value = bounded && guess->purpose == GUESS_PLAN ? truce_int(type->high)
                                                     : guess_value(type, type->kind == TRUCE_INT);
    return SAMPLE_ENOUGH;
}

static Sample sample(const Sampler *sampler, const Transition *transition, unsigned index,
                     const truce_value *values, uint64_t number, truce_value *value)
{
    const Guess *guess = (const Guess *)sampler;
    const Variable *variable = &transition->variables[index];
    const truce_type *type = variable->type;
    bool chosen_by_client =
        !transition->message || signature_from_client(transition->message->signature);

    if (!variable->traits)
        return indifferent(guess, type, number, value);
    if (variable->traits & TRAIT_RESOURCE) {
        if (guess->purpose == GUESS_PLAN)
            return from_focus(guess, variable, number, value);
        if (guess->purpose == GUESS_SMALL)
            return two_keys(transition, index, number, value);
        if (number >= MOST_PICKED + (uint64_t)guess->marking->unrest || number >= type_size(type))
            return SAMPLE_END;
        *value = guess_value(type, type_size(type) == UINT64_MAX ? number + 1 : number);
        return SAMPLE_EACH;
    }
    if (guess_tries_each(variable))
        return each_of_type(type, number, value);
    if (chosen_by_client && guess->purpose == GUESS_SMALL)
        return two_keys(transition, index, number, value);
    if (chosen_by_client && variable->traits & TRAIT_COMPUTED && type_size(type) <= MOST_SOLVED)
        return each_of_type(type, number, value);
    return any_that_works(guess, transition, type, values, number, value);
}

Guess guess_new(GuessPurpose purpose, const Marking *marking)
{
    return (Guess){.sampler = {sample}, .purpose = purpose, .marking = marking, .fresh = 1};
}

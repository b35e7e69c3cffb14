#include "tests/nets/naive.h"

enum { NOT_A_NUMBER = 5, WILDCARD = 1000 };

/* False if the expression fails. */
static bool evaluate(const NaiveTerm *term, const int *values, int *result)
{
    int a = values[term->a];
    int b = term->b_is_variable ? values[term->b] : term->b;
    const int results[] = {
        [TERM_CONSTANT] = b,
        [TERM_VARIABLE] = a,
        [TERM_EVERY] = WILDCARD,
        [TERM_ADD] = a + b,
        [TERM_SUBTRACT] = a - b,
        [TERM_MULTIPLY] = a * b,
        [TERM_DIVIDE] = b ? a / b : 0,
        [TERM_REMAINDER] = b ? a % b : 0,
        [TERM_EQUAL] = a == b,
        [TERM_LESS] = a < b,
        [TERM_NOT] = !a,
        [TERM_TO_INT] = a,
        [TERM_TO_TEXT] = a,
    };

    *result = results[term->form];
    if (term->form == TERM_DIVIDE || term->form == TERM_REMAINDER)
        return b != 0;
    return term->form != TERM_TO_INT || a != NOT_A_NUMBER;
}

static bool evaluate_all(const NaiveTerm *terms, int n, const int *values, int *token)
{
    for (int f = 0; f < n; f++)
        if (!evaluate(&terms[f], values, &token[f]))
            return false;
    return true;
}

static bool guard_holds(const NaiveTransition *transition, const int *values)
{
    int truth = true;

    for (int i = 0; i < transition->n_conditions; i++) {
        evaluate(&transition->conditions[i], values, &truth);
        if (truth == transition->either)
            break;
    }
    return truth;
}

static bool matches(const int *pattern, int colour)
{
    for (int f = 0; f < NAIVE_FIELDS; f++)
        if (pattern[f] != WILDCARD && pattern[f] != naive_field(colour, f))
            return false;
    return true;
}

/* `spare` is what the arcs so far have left for others to take or read. */
static bool apply_arc(const NaiveNet *net, const NaiveArc *arc, const int *values,
                      const NaiveMarking *before, NaiveMarking *spare, NaiveMarking *after)
{
    int token[NAIVE_FIELDS] = {0};
    int *counts = after->counts[arc->place];

    if (!evaluate_all(arc->terms, net->places[arc->place].n, values, token))
        return false;
    if (arc->kind == NAIVE_INHIBIT || arc->kind == NAIVE_DRAIN) {
        for (int colour = 0; colour < NAIVE_COLOURS; colour++) {
            if (!matches(token, colour) || !before->counts[arc->place][colour])
                continue;
            if (arc->kind == NAIVE_INHIBIT)
                return false;
            counts[colour] = 0;
        }
        return true;
    }
    if (!naive_admits(&net->places[arc->place], token))
        return false;

    int colour = naive_colour(token);
    if (arc->kind != NAIVE_READ)
        counts[colour] += arc->kind == NAIVE_PUT ? arc->weight : -arc->weight;
    return arc->kind == NAIVE_PUT || (spare->counts[arc->place][colour] -= arc->weight) >= 0;
}

static void try_binding(const NaiveNet *net, const NaiveTransition *transition,
                        const NaiveMarking *marking, const int *values, GArray *moves)
{
    NaiveMove move = {.after = *marking};
    NaiveMarking spare = *marking;

    if (transition->message != NAIVE_STEP) {
        const NaiveFields *fields = &net->messages[transition->message];
        if (!evaluate_all(transition->args, fields->n, values, move.args) ||
            !naive_admits(fields, move.args))
            return;
    }
    for (NaiveArcKind kind = NAIVE_TAKE; kind <= NAIVE_PUT; kind++)
        for (int i = 0; i < transition->n_arcs; i++)
            if (transition->arcs[i].kind == kind &&
                !apply_arc(net, &transition->arcs[i], values, marking, &spare, &move.after))
                return;
    if (guard_holds(transition, values))
        g_array_append_val(moves, move);
}

static void try_from(const NaiveNet *net, const NaiveTransition *transition,
                     const NaiveMarking *marking, int *values, int v, GArray *moves)
{
    if (v == transition->n_variables) {
        try_binding(net, transition, marking, values, moves);
        return;
    }
    const NaiveType *type = transition->variables[v].type;
    for (values[v] = type->low; values[v] <= type->high; values[v]++)
        try_from(net, transition, marking, values, v + 1, moves);
}

void naive_moves(const NaiveNet *net, const NaiveTransition *transition,
                 const NaiveMarking *marking, GArray *moves)
{
    int values[NAIVE_VARIABLES] = {0};

    try_from(net, transition, marking, values, 0, moves);
}

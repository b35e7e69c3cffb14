/* Random small nets, and the simplest engine that could fire them, to hold the real one against.
 * It shares no code with nets/: a net crosses over as text.
 *
 * A value is a small number, its code. An integer is its own code, a truth value is 0 or 1, a name
 * is a position in naive_names, and a string a position in naive_strings.
 */
#pragma once

#include <glib.h>

#include "runtime/truce.h"

enum {
    NAIVE_CODES = 6,
    NAIVE_FIELDS = 2,
    NAIVE_COLOURS = NAIVE_CODES * NAIVE_CODES,
    NAIVE_PLACES = 4,
    NAIVE_MESSAGES = 2,
    NAIVE_TRANSITIONS = 6,
    NAIVE_VARIABLES = 4,
    NAIVE_ARCS = 6,
    NAIVE_STEP = -1, /* In place of a message. */
    NAIVE_ANY = -1,  /* In place of a code. */
};

extern const char *const naive_names[], *const naive_strings[];

typedef struct {
    const char *name;
    truce_kind kind;
    int low, high;
} NaiveType;

typedef struct {
    int n;
    const NaiveType *types[NAIVE_FIELDS];
} NaiveFields;

typedef enum {
    TERM_CONSTANT,
    TERM_VARIABLE,
    TERM_EVERY,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_EQUAL,
    TERM_LESS,
    TERM_NOT,
    TERM_TO_INT,
    TERM_TO_TEXT,
} NaiveForm;

/* `a` is a variable, and `b` is a variable or a code. A constant has only `b`. */
typedef struct {
    NaiveForm form;
    int a, b;
    bool b_is_variable;
} NaiveTerm;

typedef enum { NAIVE_TAKE, NAIVE_READ, NAIVE_INHIBIT, NAIVE_DRAIN, NAIVE_PUT } NaiveArcKind;

typedef struct {
    NaiveArcKind kind;
    int place, weight;
    NaiveTerm terms[NAIVE_FIELDS];
} NaiveArc;

typedef struct {
    const NaiveType *type; /* Where it first stands. */
    bool nameless, declared;
} NaiveVariable;

typedef struct {
    int message;
    NaiveTerm args[NAIVE_FIELDS];
    int n_variables, n_arcs;
    NaiveVariable variables[NAIVE_VARIABLES];
    NaiveArc arcs[NAIVE_ARCS];
    int n_conditions; /* In the guard. */
    NaiveTerm conditions[2];
    bool either; /* They are joined by `or`. */
} NaiveTransition;

typedef struct {
    int counts[NAIVE_PLACES][NAIVE_COLOURS];
} NaiveMarking;

typedef struct {
    NaiveFields places[NAIVE_PLACES], messages[NAIVE_MESSAGES];
    bool full[NAIVE_PLACES];
    NaiveMarking start;
    NaiveTransition transitions[NAIVE_TRANSITIONS];
} NaiveNet;

typedef struct {
    int args[NAIVE_FIELDS];
    NaiveMarking after;
} NaiveMove;

void naive_invent(NaiveNet *net, GRand *rand);
char *naive_print(const NaiveNet *net);

/* Appends a NaiveMove for each enabled binding, found by trying them all. */
void naive_moves(const NaiveNet *net, const NaiveTransition *transition,
                 const NaiveMarking *marking, GArray *moves);

/* One field of the token that a colour stands for. */
static inline int naive_field(int colour, int field)
{
    return field ? colour / NAIVE_CODES : colour % NAIVE_CODES;
}

static inline int naive_colour(const int token[NAIVE_FIELDS])
{
    return token[0] + token[1] * NAIVE_CODES;
}

static inline bool naive_admits(const NaiveFields *fields, const int token[NAIVE_FIELDS])
{
    for (int f = 0; f < NAIVE_FIELDS; f++)
        if (f < fields->n ? token[f] < fields->types[f]->low || token[f] > fields->types[f]->high
                          : token[f] != 0)
            return false;
    return true;
}

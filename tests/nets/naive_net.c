#include "tests/nets/naive.h"

const char *const naive_names[] = {"red", "green", "blue", "grey", NULL};
const char *const naive_strings[] = {"0", "1", "2", "3", "4", "x", NULL};

enum { COMMON_NAME = 1 }; /* The member that both enumerations have. */

#define DECLARATIONS                                                                               \
    "type Low = 0..2\ntype High = 1..4\ntype Warm = red | green\n"                                 \
    "type Cold = green | blue | grey\n"

static const NaiveType types[] = {
    {"Low", TRUCE_INT, 0, 2},   {"High", TRUCE_INT, 1, 4},      {"High", TRUCE_INT, 1, 4},
    {"bool", TRUCE_BOOL, 0, 1}, {"string", TRUCE_STRING, 0, 5}, {"Warm", TRUCE_NAME, 0, 1},
    {"Cold", TRUCE_NAME, 1, 3},
};

/* Inventing */

static int below(GRand *rand, int n)
{
    return g_rand_int_range(rand, 0, n);
}

static bool one_in(GRand *rand, int n)
{
    return below(rand, n) == 0;
}

static const NaiveType *any_type(GRand *rand)
{
    return &types[below(rand, G_N_ELEMENTS(types))];
}

static NaiveFields invent_fields(GRand *rand)
{
    NaiveFields fields = {.n = (below(rand, 5) + 1) / 2};

    for (int f = 0; f < fields.n; f++)
        fields.types[f] = any_type(rand);
    return fields;
}

static void invent_tokens(NaiveNet *net, int place, GRand *rand)
{
    const NaiveFields *fields = &net->places[place];
    bool empty = one_in(rand, 5);

    net->full[place] = fields->n && !empty && one_in(rand, 3);
    for (int f = 0; f < fields->n; f++)
        net->full[place] &= fields->types[f]->kind != TRUCE_STRING;
    for (int colour = 0; colour < NAIVE_COLOURS && !empty; colour++)
        if (naive_admits(fields, (int[]){naive_field(colour, 0), naive_field(colour, 1)}))
            net->start.counts[place][colour] = net->full[place] ? 1 : below(rand, 4);
}

/* A variable of that kind that has a name, or -1. */
static int pick_variable(const NaiveTransition *transition, truce_kind kind, GRand *rand)
{
    int first = below(rand, NAIVE_VARIABLES);

    for (int i = 0; i < NAIVE_VARIABLES; i++) {
        int v = (first + i) % NAIVE_VARIABLES;
        const NaiveVariable *variable = &transition->variables[v];
        if (v < transition->n_variables && !variable->nameless && variable->type->kind == kind)
            return v;
    }
    return -1;
}

static NaiveTerm invent_constant(const NaiveType *type, GRand *rand)
{
    return (NaiveTerm){TERM_CONSTANT, .b = g_rand_int_range(rand, type->low, type->high + 1)};
}

/* It always reads a variable, so that it is not folded and refused. False if there is none. */
static bool invent_operation(const NaiveTransition *transition, truce_kind gives, GRand *rand,
                             NaiveTerm *term)
{
    const NaiveType *type = any_type(rand);
    truce_kind takes = gives == TRUCE_BOOL ? type->kind : TRUCE_INT;
    NaiveForm form = TERM_TO_TEXT;

    if (gives == TRUCE_INT && one_in(rand, 4)) {
        form = TERM_TO_INT;
        takes = TRUCE_STRING;
    } else if (gives == TRUCE_INT) {
        form = g_rand_int_range(rand, TERM_ADD, TERM_REMAINDER + 1);
    } else if (gives == TRUCE_BOOL) {
        NaiveForm other = takes == TRUCE_BOOL ? TERM_NOT : TERM_LESS;
        form = takes == TRUCE_NAME || one_in(rand, 2) ? TERM_EQUAL : other;
    }
    *term =
        (NaiveTerm){form, pick_variable(transition, takes, rand), .b_is_variable = one_in(rand, 2)};
    if (term->b_is_variable)
        term->b = pick_variable(transition, takes, rand);
    else if (takes == TRUCE_NAME)
        term->b = COMMON_NAME;
    else
        term->b = below(rand, takes == TRUCE_BOOL ? 2 : 3);
    return gives != TRUCE_NAME && term->a >= 0;
}

static NaiveTerm invent_value(const NaiveTransition *transition, const NaiveType *type, GRand *rand)
{
    NaiveTerm term = {TERM_VARIABLE, pick_variable(transition, type->kind, rand)};
    NaiveTerm operation;

    if (one_in(rand, 2) && invent_operation(transition, type->kind, rand, &operation))
        return operation;
    return term.a >= 0 && !one_in(rand, 5) ? term : invent_constant(type, rand);
}

/* Leaves some fields as constants, for fill_terms(). */
static void bind_terms(NaiveTransition *transition, const NaiveFields *fields, NaiveTerm *terms,
                       GRand *rand)
{
    for (int f = 0; f < fields->n; f++) {
        if (transition->n_variables == NAIVE_VARIABLES || one_in(rand, 3))
            continue;
        terms[f] = (NaiveTerm){TERM_VARIABLE, transition->n_variables};
        transition->variables[transition->n_variables++] =
            (NaiveVariable){fields->types[f], .nameless = one_in(rand, 4)};
    }
}

/* Comes after all binding, so a term may read a variable that is bound further right. */
static void fill_terms(const NaiveTransition *transition, const NaiveFields *fields, bool tests,
                       NaiveTerm *terms, GRand *rand)
{
    for (int f = 0; f < fields->n; f++) {
        if (tests && one_in(rand, 3))
            terms[f].form = TERM_EVERY;
        else if (terms[f].form == TERM_CONSTANT)
            terms[f] = invent_value(transition, fields->types[f], rand);
    }
}

static void invent_arcs(const NaiveNet *net, NaiveTransition *transition, GRand *rand)
{
    static const NaiveArcKind inputs[] = {NAIVE_TAKE, NAIVE_TAKE,    NAIVE_TAKE,
                                          NAIVE_READ, NAIVE_INHIBIT, NAIVE_DRAIN};
    int n_inputs = below(rand, 5);

    transition->n_arcs = n_inputs + below(rand, 3);
    for (int i = 0; i < transition->n_arcs; i++) {
        NaiveArc *arc = &transition->arcs[i];
        arc->kind = i < n_inputs ? inputs[below(rand, G_N_ELEMENTS(inputs))] : NAIVE_PUT;
        arc->place = below(rand, NAIVE_PLACES);
        arc->weight =
            1 + (arc->kind != NAIVE_INHIBIT && arc->kind != NAIVE_DRAIN && one_in(rand, 4));
        if (arc->kind <= NAIVE_READ)
            bind_terms(transition, &net->places[arc->place], arc->terms, rand);
    }
    for (NaiveArc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++)
        fill_terms(transition, &net->places[arc->place],
                   arc->kind == NAIVE_INHIBIT || arc->kind == NAIVE_DRAIN, arc->terms, rand);
}

static void invent_transition(const NaiveNet *net, NaiveTransition *transition, GRand *rand)
{
    const NaiveType *type = any_type(rand);

    transition->message = g_rand_int_range(rand, NAIVE_STEP, NAIVE_MESSAGES);
    if (transition->message != NAIVE_STEP)
        bind_terms(transition, &net->messages[transition->message], transition->args, rand);
    else if (type->kind != TRUCE_STRING)
        transition->variables[transition->n_variables++] = (NaiveVariable){type, .declared = true};
    invent_arcs(net, transition, rand);
    if (transition->message != NAIVE_STEP)
        fill_terms(transition, &net->messages[transition->message], false, transition->args, rand);
    transition->either = one_in(rand, 2);
    for (int tries = below(rand, 3); tries > 0; tries--)
        transition->n_conditions += invent_operation(
            transition, TRUCE_BOOL, rand, &transition->conditions[transition->n_conditions]);
}

void naive_invent(NaiveNet *net, GRand *rand)
{
    *net = (NaiveNet){0};
    for (int p = 0; p < NAIVE_PLACES; p++) {
        net->places[p] = invent_fields(rand);
        invent_tokens(net, p, rand);
    }
    for (int m = 0; m < NAIVE_MESSAGES; m++)
        net->messages[m] = invent_fields(rand);
    for (int t = 0; t < NAIVE_TRANSITIONS; t++)
        invent_transition(net, &net->transitions[t], rand);
}

/* Printing */

static void print_code(GString *out, truce_kind kind, int code)
{
    if (kind == TRUCE_INT)
        g_string_append_printf(out, "%d", code);
    else if (kind == TRUCE_STRING)
        g_string_append_printf(out, "\"%s\"", naive_strings[code]);
    else if (kind == TRUCE_NAME)
        g_string_append(out, naive_names[code]);
    else
        g_string_append(out, code ? "true" : "false");
}

static void print_term(GString *out, const NaiveTransition *transition, const NaiveTerm *term,
                       truce_kind kind)
{
    static const char *const between[] = {"+", "-", "*", "/", "%", "==", "<"};
    static const char *const before[] = {"not ", "int", "\"\" ++ "};
    const NaiveVariable *a = &transition->variables[term->a];

    if (term->form == TERM_CONSTANT) {
        print_code(out, kind, term->b);
    } else if (term->form == TERM_EVERY || a->nameless) {
        g_string_append(out, "_");
    } else if (term->form == TERM_VARIABLE) {
        g_string_append_printf(out, "v%d", term->a);
    } else if (term->form >= TERM_NOT) {
        g_string_append_printf(out, "%s(v%d)", before[term->form - TERM_NOT], term->a);
    } else {
        g_string_append_printf(out, "v%d %s ", term->a, between[term->form - TERM_ADD]);
        if (term->b_is_variable)
            g_string_append_printf(out, "v%d", term->b);
        else
            print_code(out, a->type->kind, term->b);
    }
}

static void print_terms(GString *out, const NaiveTransition *transition, const NaiveFields *fields,
                        const NaiveTerm *terms)
{
    for (int f = 0; f < fields->n; f++) {
        g_string_append(out, f ? ", " : "(");
        print_term(out, transition, &terms[f], fields->types[f]->kind);
    }
    g_string_append(out, fields->n ? ")" : "");
}

static void print_arcs(GString *out, const NaiveNet *net, const NaiveTransition *transition,
                       bool outputs)
{
    static const char *const marks[] = {"", "?", "!", "all ", ""};
    const char *gap = " ";

    for (const NaiveArc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs;
         arc++) {
        if ((arc->kind == NAIVE_PUT) != outputs)
            continue;
        g_string_append_printf(out, "%s%s%sp%d", gap, arc->weight == 2 ? "2 * " : "",
                               marks[arc->kind], arc->place);
        print_terms(out, transition, &net->places[arc->place], arc->terms);
        gap = ", ";
    }
}

static void print_transition(GString *out, const NaiveNet *net, const NaiveTransition *transition)
{
    if (transition->message != NAIVE_STEP) {
        g_string_append_printf(out, "\nM%d", transition->message);
        print_terms(out, transition, &net->messages[transition->message], transition->args);
    } else if (transition->variables[0].declared) {
        g_string_append_printf(out, "\nstep s(v0: %s)", transition->variables[0].type->name);
    } else {
        g_string_append(out, "\nstep s");
    }
    print_arcs(g_string_append(out, ":"), net, transition, false);
    print_arcs(g_string_append(out, " ->"), net, transition, true);
    for (int i = 0; i < transition->n_conditions; i++) {
        const char *connective = transition->either ? " or " : " and ";
        g_string_append(out, i ? connective : " if ");
        print_term(out, transition, &transition->conditions[i], TRUCE_BOOL);
    }
}

static void print_declaration(GString *out, const char *start, int i, const NaiveFields *fields)
{
    g_string_append_printf(out, "\n%s%d(", start, i);
    for (int f = 0; f < fields->n; f++)
        g_string_append_printf(out, "%sf%d: %s", f ? ", " : "", f, fields->types[f]->name);
    g_string_append(out, ")");
}

static void print_tokens(GString *out, const NaiveFields *fields, const int *counts)
{
    const char *gap = " = ";

    for (int colour = 0; colour < NAIVE_COLOURS; colour++) {
        for (int copy = 0; copy < counts[colour]; copy++, gap = ", ") {
            g_string_append(out, gap);
            for (int f = 0; f < fields->n; f++)
                print_code(g_string_append(out, f ? ", " : "("), fields->types[f]->kind,
                           naive_field(colour, f));
            g_string_append(out, ")");
        }
    }
}

char *naive_print(const NaiveNet *net)
{
    GString *out = g_string_new(DECLARATIONS);

    for (int m = 0; m < NAIVE_MESSAGES; m++)
        print_declaration(out, "request M", m, &net->messages[m]);
    for (int p = 0; p < NAIVE_PLACES; p++) {
        print_declaration(out, "place p", p, &net->places[p]);
        if (net->full[p])
            g_string_append(out, " = all");
        else if (net->places[p].n)
            print_tokens(out, &net->places[p], net->start.counts[p]);
        else
            g_string_append_printf(out, " = %d", net->start.counts[p][0]);
    }
    for (int t = 0; t < NAIVE_TRANSITIONS; t++)
        print_transition(out, net, &net->transitions[t]);
    return g_string_free(out, FALSE);
}

/* Both orders should end in one marking. Where the two messages want the same token, the client's
 * prevails: coming second, it takes back what the server's did, while the server's, coming second,
 * changes nothing. Any other message does as it would have, with the tokens that are left.
 * Failing that, if the net allows the other order, the mend makes up the difference to its end. */
#include "adaptors/check/mend.h"

#include <string.h>

enum { N_VARIABLES = 2 * NET_MAX_VARIABLES }; /* The second transition's, and then the first's. */

typedef struct {
    Move first, second;
    GArray *effect; /* Of Arc: the first's, less the tokens that it takes and puts back. */
    GArray *arcs;   /* Of Arc: the mend's. */
    char *names[N_VARIABLES];
} Mend;

static Arc *arc_at(const GArray *arcs, unsigned i)
{
    return &g_array_index(arcs, Arc, i);
}

static int find_arc(const GArray *arcs, ArcKind kind, const Arc *like)
{
    for (unsigned i = 0; i < arcs->len; i++)
        if (arc_at(arcs, i)->kind == kind && arc_at(arcs, i)->place == like->place &&
            !memcmp(arc_at(arcs, i)->variables, like->variables, like->place->n_fields))
            return (int)i;
    return -1;
}

static bool touches(const GArray *arcs, ArcKind kind, const Place *place)
{
    for (unsigned i = 0; i < arcs->len; i++)
        if (arc_at(arcs, i)->kind == kind && arc_at(arcs, i)->place == place)
            return true;
    return false;
}

static void add_arc(Mend *mend, ArcKind kind, Arc arc)
{
    arc.kind = kind;
    if (kind == ARC_INHIBIT)
        arc.weight = 1;
    if (kind != ARC_INHIBIT || find_arc(mend->arcs, kind, &arc) < 0)
        g_array_append_val(mend->arcs, arc);
}

/* Building */

/* A variable of the first is one of the second where the two stand in the same token. */
static uint8_t renumber(const Mend *mend, uint8_t variable)
{
    const Transition *first = mend->first.transition;
    const Transition *second = mend->second.transition;
    truce_value ours[TRUCE_MAX_FIELDS];
    truce_value theirs[TRUCE_MAX_FIELDS];

    for (const Arc *a = first->arcs; a < first->arcs + first->n_arcs; a++) {
        const uint8_t *field = memchr(a->variables, variable, a->place->n_fields);

        for (const Arc *b = second->arcs; field && b < second->arcs + second->n_arcs; b++) {
            arc_pattern(a, mend->first.values, ours);
            arc_pattern(b, mend->second.values, theirs);
            if (a->place == b->place && tuple_equal(ours, theirs, a->place->n_fields))
                return b->variables[field - a->variables];
        }
    }
    return NET_MAX_VARIABLES + variable;
}

static Arc renumber_arc(const Mend *mend, Arc arc)
{
    for (unsigned f = 0; f < arc.place->n_fields; f++)
        if (arc.variables[f] != NET_EVERY)
            arc.variables[f] = renumber(mend, arc.variables[f]);
    return arc;
}

static void gather_effect(Mend *mend)
{
    const Transition *first = mend->first.transition;

    for (unsigned i = 0; i < first->n_arcs; i++) {
        Arc arc = renumber_arc(mend, first->arcs[i]);
        int taken = arc.kind == ARC_PUT ? find_arc(mend->effect, ARC_TAKE, &arc) : -1;
        if (taken >= 0 && arc_at(mend->effect, (unsigned)taken)->weight == arc.weight)
            g_array_remove_index(mend->effect, (unsigned)taken);
        else
            g_array_append_val(mend->effect, arc);
    }
}

/* Keeps the second's arcs that still make sense, unless it is `moot`. What it would have taken
 * leaves the effect. */
static void carry_over(Mend *mend, bool moot, unsigned cautions)
{
    const Transition *second = mend->second.transition;

    for (const Arc *arc = second->arcs; arc < second->arcs + second->n_arcs; arc++) {
        bool needs = arc->kind == ARC_TAKE || arc->kind == ARC_READ;
        int taken = needs ? find_arc(mend->effect, ARC_TAKE, arc) : -1;
        bool gone = taken >= 0 || (needs && touches(mend->effect, ARC_DRAIN, arc->place));
        bool barred = arc->kind == ARC_INHIBIT && touches(mend->effect, ARC_PUT, arc->place);

        if (gone && cautions & CAUTION_TAKEN)
            add_arc(mend, ARC_INHIBIT, *arc);
        if (!gone && !barred && !moot)
            add_arc(mend, arc->kind, *arc);
        if (taken >= 0 && arc->kind == ARC_TAKE)
            g_array_remove_index(mend->effect, (unsigned)taken);
    }
}

static void rule_out_hold(Mend *mend, const Place *place, Marking *after_first)
{
    const Transition *second = mend->second.transition;
    Arc arc = {.place = place};
    truce_value pattern[TRUCE_MAX_FIELDS];

    memset(arc.variables, NET_EVERY, sizeof arc.variables);
    for (unsigned f = 0; f < place->n_fields; f++)
        for (unsigned v = second->n_variables; v-- > 0;)
            if (second->variables[v].traits & place->traits[f] & TRAIT_RESOURCE)
                arc.variables[f] = (uint8_t)v;
    arc_pattern(&arc, mend->second.values, pattern);
    if (!bag_count(&after_first->bags[place->index], pattern, 1))
        add_arc(mend, ARC_INHIBIT, arc);
}

/* Returns whether the mend depends on some token that the first has put. */
static bool build(Mend *mend, Marking *after_first, unsigned cautions)
{
    const Net *net = after_first->net;
    bool rivals = moves_compete(mend->first, mend->second);
    bool is_clients = signature_from_client(mend->second.transition->message->signature);
    bool prevails = rivals && is_clients;
    bool follows = false;

    gather_effect(mend);
    carry_over(mend, rivals && !is_clients, cautions);
    for (unsigned i = 0; i < mend->effect->len; i++) {
        Arc arc = *arc_at(mend->effect, i);
        if (arc.kind == ARC_PUT)
            add_arc(mend, prevails ? ARC_TAKE : ARC_READ, arc);
        if (arc.kind == ARC_TAKE && prevails)
            add_arc(mend, ARC_PUT, arc);
        follows |= arc.kind == ARC_PUT;
    }
    for (unsigned i = 0; prevails && cautions & CAUTION_HOLDS && i < net->n_holding; i++)
        rule_out_hold(mend, net->holding[i], after_first);
    return follows;
}

/* How many more of a token there are after a move. */
static int64_t gain_of(Move move, const Place *place, const truce_value *token)
{
    const Transition *transition = move.transition;
    truce_value pattern[TRUCE_MAX_FIELDS];
    int64_t gain = 0;

    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++) {
        arc_pattern(arc, move.values, pattern);
        if (arc->place == place && tuple_equal(pattern, token, place->n_fields))
            gain += ((arc->kind == ARC_PUT) - (arc->kind == ARC_TAKE)) * (int64_t)arc->weight;
    }
    return gain;
}

/* `last` is the first message, as it fires after the second. Only its plain tokens can be named. */
static void build_difference(Mend *mend, Move last)
{
    const Move moves[] = {mend->second, mend->first, last};
    truce_value token[TRUCE_MAX_FIELDS];

    for (unsigned m = 0; m < G_N_ELEMENTS(moves); m++) {
        for (unsigned i = 0; i < moves[m].transition->n_arcs; i++) {
            Arc arc = moves[m].transition->arcs[i];
            arc_pattern(&arc, moves[m].values, token);

            int64_t gain = gain_of(mend->second, arc.place, token) +
                           gain_of(last, arc.place, token) - gain_of(mend->first, arc.place, token);
            ArcKind kind = gain > 0 ? ARC_PUT : ARC_TAKE;
            if (!gain || touches(mend->arcs, kind, arc.place) || (m == 2 && arc.place->n_fields))
                continue;
            arc.weight = (unsigned)ABS(gain);
            add_arc(mend, kind, m == 1 ? renumber_arc(mend, arc) : arc);
        }
    }
}

/* Spelling */

static bool is_bound(const Mend *mend, uint8_t variable)
{
    const Transition *second = mend->second.transition;

    for (unsigned i = 0; i < mend->arcs->len; i++) {
        const Arc *arc = arc_at(mend->arcs, i);
        if ((arc->kind == ARC_TAKE || arc->kind == ARC_READ) &&
            memchr(arc->variables, variable, arc->place->n_fields))
            return true;
    }
    return memchr(second->args, variable, second->message->signature->n_fields);
}

static bool is_name_taken(const Mend *mend, const char *name)
{
    for (unsigned v = 0; v < N_VARIABLES; v++)
        if (!g_strcmp0(mend->names[v], name))
            return true;
    return false;
}

static void spell_variable(Mend *mend, GString *out, uint8_t number, const truce_field *field)
{
    Move move = number < NET_MAX_VARIABLES ? mend->second : mend->first;
    unsigned v = number % NET_MAX_VARIABLES;
    const Variable *variable = number == NET_EVERY ? NULL : &move.transition->variables[v];

    if (variable && variable->definition) {
        value_print(out, move.values[v]);
        return;
    }
    if (!variable || !variable->traits || !is_bound(mend, number)) {
        g_string_append_c(out, '_');
        return;
    }
    if (!mend->names[number]) {
        GString *name = g_string_new(variable->name ? variable->name : field->name);
        while (is_name_taken(mend, name->str))
            g_string_append_c(name, '2');
        mend->names[number] = g_string_free(name, FALSE);
    }
    g_string_append(out, mend->names[number]);
}

static void spell_list(Mend *mend, GString *out, const uint8_t *variables,
                       const truce_field *fields, unsigned n)
{
    for (unsigned f = 0; f < n; f++) {
        g_string_append(out, f ? ", " : "(");
        spell_variable(mend, out, variables[f], &fields[f]);
    }
    g_string_append(out, n ? ")" : "");
}

static void spell_arcs(Mend *mend, GString *out, ArcKind kind)
{
    static const char *const marks[] = {
        [ARC_TAKE] = "",      [ARC_READ] = "?", [ARC_INHIBIT] = "!",
        [ARC_DRAIN] = "all ", [ARC_PUT] = "",
    };

    for (unsigned i = 0; i < mend->arcs->len; i++) {
        const Arc *arc = arc_at(mend->arcs, i);
        if (arc->kind != kind)
            continue;
        g_string_append(out, strchr(":>", out->str[out->len - 1]) ? " " : ", ");
        if (arc->weight > 1)
            g_string_append_printf(out, "%u * ", arc->weight);
        g_string_append_printf(out, "%s%s", marks[kind], arc->place->name);
        spell_list(mend, out, arc->variables, arc->place->fields, arc->place->n_fields);
    }
}

static char *spell(Mend *mend)
{
    const Transition *second = mend->second.transition;
    const truce_signature *signature = second->message->signature;
    GString *out = g_string_new(signature->name);

    spell_list(mend, out, second->args, signature->fields, signature->n_fields);
    g_string_append_c(out, ':');
    for (ArcKind kind = ARC_TAKE; kind < ARC_PUT; kind++)
        spell_arcs(mend, out, kind);
    g_string_append(out, " ->");
    spell_arcs(mend, out, ARC_PUT);
    for (unsigned v = 0; v < N_VARIABLES; v++)
        g_free(mend->names[v]);
    return g_string_free(out, FALSE);
}

char *mend_spell(Survey *survey, Race race, unsigned cautions)
{
    Space *space = survey->space;
    g_autoptr(GArray) effect = g_array_new(FALSE, FALSE, sizeof(Arc));
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(Arc));
    Mend mend = {space_move(space, race.first), space_move(space, race.second), effect, arcs};
    bool follows = build(&mend, space_marking(space, space->edges[race.first].to), cautions);

    return follows || !(survey->deeds[race.second] & DEED_TOUCH) ? spell(&mend) : NULL;
}

char *mend_spell_difference(Survey *survey, Race race)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(Arc));
    g_auto(Moves) last = {0};
    Mend mend = {space_move(survey->space, race.first), space_move(survey->space, race.second),
                 .arcs = arcs};

    if (survey->deeds[race.second] & DEED_TOUCH ||
        !race_follow(survey, (Race){race.second, race.first}, &last))
        return NULL;
    build_difference(&mend, moves_get(&last, 0));
    return spell(&mend);
}

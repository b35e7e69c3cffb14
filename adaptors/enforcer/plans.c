/* A plan is a list of moves in which a variable is a constant, or TRUCE_ANY. The `integer` of the
 * latter is 0 to leave it to the binding search, or one more than the number of a field of the
 * focus. */
#include "adaptors/enforcer/plans.h"

#include "adaptors/joint/door.h"
#include "nets/search/guess.h"

enum { MOST_FOLDERS = 4096, PLANS_PER_FOLDER = 8, LARGEST_CONSTANT_TYPE = 1024 };

typedef struct {
    Moves steps;
    bool desperate, may_undo;
} Plan;

typedef struct {
    unsigned n_filed;
    Plan plans[PLANS_PER_FOLDER];
    bool fruitless; /* A search for something to give back found nothing. */
} Folder;

/* A question that the net's arcs can ask about the focus: is there such a token? */
typedef struct {
    const Place *place;
    uint8_t fields[TRUCE_MAX_FIELDS]; /* For each of the place's, the focus's or NET_EVERY. */
} Probe;

struct Plans {
    const Fit *fit;
    GHashTable *folders;
    GArray *probes;
    bool regular; /* All resources are alike to the net, so the summary tells the whole story. */
    Moves way, scratch;
    Trail trail;
};

static void folder_free(gpointer data)
{
    Folder *folder = data;

    for (unsigned i = 0; i < PLANS_PER_FOLDER; i++)
        moves_clear(&folder->plans[i].steps);
    g_free(folder);
}

static bool is_listed(truce_kind kind)
{
    return kind == TRUCE_NAME || kind == TRUCE_BOOL;
}

/* `arc` is NULL for the question about the place as a whole. */
static void add_probe(Plans *plans, const Place *place, const Arc *arc)
{
    Probe probe = {.place = place};

    for (unsigned f = 0; f < place->n_fields; f++)
        probe.fields[f] =
            arc && arc->variables[f] == NET_EVERY ? NET_EVERY : traits_sole_field(place->traits[f]);
    for (unsigned i = 0; i < plans->probes->len; i++) {
        const Probe *known = &g_array_index(plans->probes, Probe, i);
        if (known->place == place && !memcmp(known->fields, probe.fields, place->n_fields))
            return;
    }
    if (place->n_fields)
        g_array_append_val(plans->probes, probe);
}

Plans *plans_new(const Fit *fit)
{
    const Net *net = fit->server;
    Plans *plans = g_new(Plans, 1);

    *plans = (Plans){
        .fit = fit,
        .folders = g_hash_table_new_full(NULL, NULL, NULL, folder_free),
        .probes = g_array_new(FALSE, FALSE, sizeof(Probe)),
        .regular = true,
    };
    for (const Place *place = net->places; place < net->places + net->n_places; place++) {
        add_probe(plans, place, NULL);
        for (unsigned f = 0; f < place->n_fields; f++)
            plans->regular &= !(place->traits[f] & TRAIT_COMPUTED);
    }
    for (const Transition *t = net->transitions; t < net->transitions + net->n_transitions; t++)
        for (const Arc *arc = t->arcs; arc < t->arcs + t->n_arcs; arc++)
            if (arc->kind == ARC_INHIBIT || arc->kind == ARC_DRAIN)
                add_probe(plans, arc->place, arc);
    return plans;
}

void plans_free(Plans *plans)
{
    g_hash_table_unref(plans->folders);
    g_array_unref(plans->probes);
    moves_clear(&plans->way);
    moves_clear(&plans->scratch);
    trail_clear(&plans->trail);
    g_free(plans);
}

uint64_t plans_shape(const Marking *marking)
{
    uint64_t shape = 0;

    for (unsigned p = 0; p < marking->net->n_places; p++)
        shape = shape * 0x100000001b3U + (uint64_t)marking->bags[p].total;
    return shape;
}

static uint64_t probe_marking(const Probe *probe, Marking *marking, const Claim *focus)
{
    Bag *bag = &marking->bags[probe->place->index];
    truce_value pattern[TRUCE_MAX_FIELDS];
    uint64_t answer = 1;

    if (!bag->total)
        return 0;
    for (unsigned f = 0; f < bag->arity; f++)
        pattern[f] = probe->fields[f] == NET_EVERY ? VALUE_ANY : focus->fields[probe->fields[f]];

    int row = bag_find(bag, pattern);
    for (unsigned f = 0; row != BAG_END && f < bag->arity; f++)
        if (probe->fields[f] == NET_EVERY && is_listed(bag_row(bag, row)[f].kind))
            answer = value_hash(answer, bag_row(bag, row)[f]);
    return row == BAG_END ? 0 : answer;
}

static int64_t count_surplus_holds(const Marking *marking, const Goal *goal)
{
    int64_t surplus = -claims_size(goal->kept);

    for (unsigned i = 0; i < marking->net->n_holding; i++)
        surplus += marking->bags[marking->net->holding[i]->index].total;
    return surplus;
}

static uint64_t summarise(const Plans *plans, Marking *marking, const Goal *goal)
{
    uint64_t key = goal->action ? goal->action->message->signature->index + 1 : 0;
    Claim piece = fit_piece(plans->fit, &goal->focus);

    key = key << 2 | goal->kind;
    key = key << 2 | goal->focus.mode;
    key = key << NET_MAX_RESOURCE_FIELDS | claim_grain(&goal->focus);
    key = key << 2 | (uint64_t)goal->cover << 1 | goal->open;
    key = key << 2 | (uint64_t)MIN(claims_size(goal->kept), 2);
    key = key << 2 | (uint64_t)CLAMP(count_surplus_holds(marking, goal) + 1, 0, 3);
    if (goal->kind == GOAL_TIDY)
        key = hash_mix(key << 1 | claims_cover(goal->kept, &piece, 0),
                       (uint64_t)(marking->unrest - goal->below));
    for (unsigned p = 0; p < marking->net->n_places; p++)
        key = key * 0x100000001b3U + (uint64_t)MIN(marking->bags[p].total, 2);
    for (unsigned i = 0; i < plans->probes->len; i++)
        key = key * 0x100000001b3U +
              probe_marking(&g_array_index(plans->probes, Probe, i), marking, &goal->focus);
    return hash_mix(0, key);
}

static bool is_the_action(const Goal *goal, const Transition *transition)
{
    return goal->action && goal->action->message == transition->message;
}

static truce_value abstract(const Transition *transition, unsigned v, truce_value value,
                            const Goal *goal)
{
    const Variable *variable = &transition->variables[v];
    bool chosen = transition_leaves_open(transition, v) &&
                  signature_from_client(transition->message->signature);

    if (variable->definition || is_the_action(goal, transition))
        return VALUE_ANY;
    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        if (variable->traits >> i & 1 && value_equal(value, goal->focus.fields[i]))
            return (truce_value){.kind = TRUCE_ANY, .integer = i + 1};
    if (is_listed(value.kind) || (chosen && type_size(variable->type) <= LARGEST_CONSTANT_TYPE))
        return value;
    return VALUE_ANY;
}

static void make_plan(Plan *plan, const Moves *way, const Goal *goal)
{
    truce_value values[NET_MAX_VARIABLES];

    moves_truncate(&plan->steps, 0);
    plan->desperate = goal->desperate;
    plan->may_undo = goal->may_undo;
    for (unsigned i = 0; i < way->n; i++) {
        Move move = moves_get(way, i);
        for (unsigned v = 0; v < move.transition->n_variables; v++)
            values[v] = abstract(move.transition, v, move.values[v], goal);
        moves_add(&plan->steps, (Move){move.transition, values});
    }
}

/* Appends to the way the move that a step of a plan stands for here, if there is one. */
static bool instantiate(Plans *plans, Marking *marking, const Goal *goal, Move step)
{
    const Transition *transition = step.transition;
    Guess guess = guess_new(GUESS_PLAN, marking);
    truce_value fixed[NET_MAX_VARIABLES];

    guess.focus = goal->focus.fields;
    for (unsigned v = 0; v < transition->n_variables; v++) {
        truce_value value = step.values[v];
        fixed[v] =
            value_is_any(value) && value.integer ? goal->focus.fields[value.integer - 1] : value;
    }
    if (is_the_action(goal, transition) && !binding_fix_args(transition, goal->action->args, fixed))
        return false;
    return binding_search(marking, transition, fixed, &guess.sampler, 1, &plans->way);
}

static bool play_steps(Plans *plans, Marking *marking, const Goal *goal, const Moves *steps,
                       Advice *advice)
{
    unsigned phase = goal_first_phase(goal, marking);
    unsigned n_sent = 0;

    for (unsigned i = 0; i < steps->n; i++) {
        unsigned first = plans->trail.n_changes;
        if (!instantiate(plans, marking, goal, moves_get(steps, i)))
            return false;

        Move move = moves_get(&plans->way, i);
        if (!goal_permits(goal, plans->fit, marking, move))
            return false;
        firing_apply(marking, move, &plans->trail);
        if (!goal_admits(goal, marking, move, &plans->trail, first, &phase, &plans->scratch))
            return false;
        if ((n_sent += signature_from_client(move.transition->message->signature)) == 1)
            advice->hoped = plans_shape(marking);
    }
    return goal_is_met(goal, plans->fit, marking, phase);
}

/* Whether the plan works here. If so, the way holds its moves. */
static bool play(Plans *plans, Marking *marking, const Goal *goal, const Plan *plan, Advice *advice)
{
    Goal played = *goal;

    played.desperate = plan->desperate;
    played.may_undo = plan->may_undo;
    moves_truncate(&plans->way, 0);

    bool works = play_steps(plans, marking, &played, &plan->steps, advice);
    marking_rewind(marking, &plans->trail, 0);
    return works;
}

static Folder *open_folder(Plans *plans, uint64_t key)
{
    Folder *folder = g_hash_table_lookup(plans->folders, GSIZE_TO_POINTER(key));

    if (G_LIKELY(folder))
        return folder;
    if (g_hash_table_size(plans->folders) == MOST_FOLDERS)
        g_hash_table_remove_all(plans->folders);
    folder = g_new0(Folder, 1);
    g_hash_table_insert(plans->folders, GSIZE_TO_POINTER(key), folder);
    return folder;
}

static PathStatus search(Plans *plans, Marking *marking, Goal goal, Folder *folder, Advice *advice)
{
    Plan found = {0};
    Plan general = {0};
    PathStatus status = planner_search(plans->fit, marking, &goal, &found.steps);

    if (status == PATH_FOUND) {
        found.desperate = goal.desperate;
        found.may_undo = goal.may_undo;
        make_plan(&general, &found.steps, &goal);
        if (play(plans, marking, &goal, &general, advice)) {
            Plan *slot = &folder->plans[folder->n_filed++ % PLANS_PER_FOLDER];
            moves_clear(&slot->steps);
            *slot = general;
            general = (Plan){0};
            advice->novel = folder->n_filed <= PLANS_PER_FOLDER;
        }
        bool works = play(plans, marking, &goal, &found, advice);
        g_assert(works);
    } else if (goal.kind == GOAL_TIDY && !goal.desperate) {
        folder->fruitless = plans->regular || count_surplus_holds(marking, &goal) <= 0;
    }
    moves_clear(&found.steps);
    moves_clear(&general.steps);
    return status;
}

PathStatus plans_advise(Plans *plans, Marking *marking, const Goal *goal, unsigned bound,
                        Advice *advice)
{
    Folder *folder = open_folder(plans, summarise(plans, marking, goal));

    *advice = (Advice){.way = &plans->way};
    for (unsigned i = 0; i < MIN(folder->n_filed, PLANS_PER_FOLDER); i++)
        if (folder->plans[i].steps.n < bound &&
            play(plans, marking, goal, &folder->plans[i], advice))
            return PATH_FOUND;
    return folder->fruitless ? PATH_NONE : search(plans, marking, *goal, folder, advice);
}

#include "adaptors/enforcer/planner.h"

#include "adaptors/joint/door.h"
#include "nets/search/guess.h"

enum {
    BUDGET = 200000,   /* Moves tried by one search, with all its further searches. */
    MOST_MOVES = 4096, /* Of one transition in one marking. */
    MOST_NESTED = 2,
    REST_HORIZON = 8, /* After so many steps toward rest, the remaining ones are taken on trust. */
};

/* How much must still be possible where a way ends. Each level includes those before it. */
typedef enum { CARE_REST, CARE_WORK, CARE_GROWTH } Care;

typedef struct {
    Quest quest;
    const Fit *fit;
    const Goal *goal;
    Care care;
    unsigned horizon;
    Moves scratch;
} Hunt;

static PathStatus hunt(const Fit *fit, Marking *marking, const Goal *goal, Care care,
                       unsigned horizon, int64_t *budget, Moves *path);

static void offer_permitted(Hunt *self, Marking *marking, bool grants_only, Moves *moves)
{
    for (unsigned i = 0; i < self->scratch.n; i++) {
        Move move = moves_get(&self->scratch, i);
        if ((!grants_only || move_gains(move, marking)) &&
            goal_permits(self->goal, self->fit, marking, move))
            moves_add(moves, move);
    }
    moves_truncate(&self->scratch, 0);
}

/* Fixes the variables that name a resource to the focus. False if there are none. */
static bool pin_to_focus(const Transition *transition, const Claim *focus, truce_value *fixed)
{
    bool pinned = false;

    for (unsigned v = 0; v < transition->n_variables; v++) {
        uint8_t field = traits_sole_field(transition->variables[v].traits);
        fixed[v] = field == NET_EVERY ? VALUE_ANY : focus->fields[field];
        pinned |= !value_is_any(fixed[v]);
    }
    return pinned;
}

/* Those about the focus come first, so that a plan speaks of the focus wherever it can. */
static void list_requests(Hunt *self, Marking *marking, const Sampler *sampler)
{
    const Net *net = marking->net;
    truce_value fixed[NET_MAX_VARIABLES];

    for (int pinned = 1; pinned >= 0; pinned--)
        for (const Transition *t = net->transitions; t < net->transitions + net->n_transitions; t++)
            if (t->message->signature->role == TRUCE_REQUEST &&
                (!pinned || pin_to_focus(t, &self->goal->focus, fixed)))
                binding_search(marking, t, pinned ? fixed : NULL, sampler, MOST_MOVES,
                               &self->scratch);
}

/* A server may insist that something be read before it is written or released. Reading what is held
 * harms nobody, so that is a step too. */
static void list_reads(Hunt *self, Marking *marking, const Sampler *sampler)
{
    const Net *net = marking->net;
    const Parcel *action = self->goal->action;
    truce_value fixed[NET_MAX_VARIABLES];

    for (const Transition *t = net->transitions; t < net->transitions + net->n_transitions; t++)
        if (t->message->mode == MODE_SHARED && t->message->n_accesses == 1 &&
            !(action && action->message == t->message) &&
            pin_to_focus(t, &self->goal->focus, fixed))
            binding_search(marking, t, fixed, sampler, 1, &self->scratch);
}

static void offer(Quest *quest, Marking *marking, unsigned phase, Moves *moves)
{
    Hunt *self = (Hunt *)quest;
    const Parcel *action = self->goal->action;
    Guess guess = guess_new(GUESS_PLAN, marking);
    bool can_grant = false;

    guess.focus = self->goal->focus.fields;
    door_answers(marking, &guess.sampler, MOST_MOVES, &self->scratch);
    for (unsigned i = 0; i < self->scratch.n; i++)
        can_grant |= move_gains(moves_get(&self->scratch, i), marking);
    if (!self->scratch.n && !(phase & PHASE_SENT)) {
        if (action)
            binding_search_message(marking, action->message, action->args, &guess.sampler,
                                   MOST_MOVES, &self->scratch);
        list_requests(self, marking, &guess.sampler);
        list_reads(self, marking, &guess.sampler);
    }
    offer_permitted(self, marking, can_grant, moves);
}

/* Taking the same lock again and again leads nowhere, but would keep the search going for ever. */
static bool piles_up(Marking *marking, const Trail *trail, unsigned first)
{
    for (unsigned i = first; i < trail->n_changes; i++) {
        const Change *change = &trail->changes[i];
        int64_t most = MOST_NESTED * (int64_t)change->place->heaviest_arc;
        if (change->count > 0 && change->place->access.mode != MODE_NONE &&
            bag_count(&marking->bags[change->place->index], trail_token(trail, change), most + 1) >
                most)
            return true;
    }
    return false;
}

static bool admits(Quest *quest, Marking *marking, Move move, const Trail *trail, unsigned first,
                   unsigned *phase)
{
    Hunt *self = (Hunt *)quest;

    return !piles_up(marking, trail, first) &&
           goal_admits(self->goal, marking, move, trail, first, phase, &self->scratch);
}

static bool is_feasible(const Hunt *self, Marking *marking, const Goal *goal, unsigned horizon)
{
    return hunt(self->fit, marking, goal, CARE_REST, horizon, self->quest.budget, NULL) ==
           PATH_FOUND;
}

Goal planner_tidying(Marking *marking, const Claim *focus, Claims *kept)
{
    Goal goal = {GOAL_TIDY, *focus, .below = marking->unrest, .kept = kept};

    if (!claims_size(kept) &&
        (!claim_grain(focus) || !claim_is_touched(focus, marking, MODE_SHARED)))
        claim_find_held(marking, &goal.focus);
    return goal;
}

static bool can_rest(const Hunt *self, Marking *marking)
{
    Claims nothing;

    if (marking_at_rest(marking) || !self->horizon)
        return true;
    claims_init(&nothing, marking->net->n_resource_fields);

    Goal tidy = planner_tidying(marking, &self->goal->focus, &nothing);
    g_auto(Claim) focus = tidy.focus = claim_copy(&tidy.focus);
    tidy.desperate = true;
    tidy.may_undo = self->goal->may_undo;
    return is_feasible(self, marking, &tidy, self->horizon - 1);
}

void planner_aim(const Fit *fit, const Access *access, const Claim *resource, Parcel *action)
{
    for (unsigned i = 0; i < fit->server->n_resource_fields; i++)
        if (access->fields[i] != NET_EVERY)
            action->args[access->fields[i]] = resource->fields[i];
}

Goal planner_exercise(const Fit *fit, const Message *message, const Claim *focus, Claims *kept,
                      Parcel *action)
{
    const Access *access = &message->accesses[0];
    Goal goal = {GOAL_ACT, .action = action, .kept = kept};

    *action = (Parcel){.message = message};
    if (access->mode == MODE_NONE)
        return goal;
    goal.focus = claim_widen(focus, access_grain(access, fit->server->n_resource_fields));
    goal.cover = fit_is_piece(fit, &goal.focus);
    goal.open = fit->undoes && message->mode == MODE_EXCLUSIVE;
    planner_aim(fit, access, focus, action);
    return goal;
}

static bool can_work(const Hunt *self, Marking *marking, const Claim *piece)
{
    for (unsigned i = 0; i < self->fit->actions->len; i++) {
        const Message *message = self->fit->actions->pdata[i];
        Parcel action;
        Goal goal = planner_exercise(self->fit, message, piece, self->goal->kept, &action);

        goal.open |= self->goal->open;
        if (message->n_accesses == 1 && fit_touches_pieces(self->fit, message) &&
            message->mode <= piece->mode && !is_feasible(self, marking, &goal, REST_HORIZON))
            return false;
    }
    return true;
}

/* Each field takes one digit of the number, and the first takes all that remain. */
bool planner_sample_piece(const Fit *fit, uint64_t number, uint64_t radix, Mode mode, Claim *piece)
{
    *piece = (Claim){.mode = mode};
    for (unsigned i = NET_MAX_RESOURCE_FIELDS; i-- > 0;) {
        if (!(fit->grain >> i & 1))
            continue;
        const truce_field *field = net_resource_field(fit->server, i);
        const truce_type *type = field ? field->type : &type_int;
        uint64_t base = MIN(type_size(type), fit->grain & ((1U << i) - 1) ? radix : UINT64_MAX);
        piece->fields[i] = type_size(type) == UINT64_MAX ? guess_value(type, number % base + 1)
                                                         : type_value(type, number % base);
        number /= base;
    }
    if (number)
        claim_clear(piece);
    return !number;
}

static bool can_grow(const Hunt *self, Marking *marking, const Claim *piece)
{
    Goal goal = {GOAL_COVER, *piece, .open = self->goal->open, .kept = self->goal->kept};

    goal.focus.mode = MODE_EXCLUSIVE;
    if (self->fit->upgrades && !is_feasible(self, marking, &goal, REST_HORIZON))
        return false;
    for (uint64_t n = 0; self->fit->many &&
                         planner_sample_piece(self->fit, n, UINT32_MAX, piece->mode, &goal.focus);
         n++) {
        bool is_new = !claim_is_touched(&goal.focus, marking, MODE_SHARED);
        bool feasible = is_new && is_feasible(self, marking, &goal, REST_HORIZON);
        claim_clear(&goal.focus);
        if (is_new || n > (uint64_t)marking->unrest)
            return feasible || !is_new;
    }
    return true;
}

/* Judged on the piece in focus, if that is to be kept, and otherwise on any piece that is. */
static bool is_promising(const Hunt *self, Marking *marking)
{
    const Goal *goal = self->goal;
    Claim piece = fit_piece(self->fit, &goal->focus);

    if (!can_rest(self, marking))
        return false;
    if (self->care != CARE_REST && goal->open && !self->fit->server->n_holding)
        return can_work(self, marking, &(Claim){.mode = MODE_EXCLUSIVE});
    if (self->care == CARE_REST || (goal->kind != GOAL_COVER && !claims_size(goal->kept)))
        return true;
    if (goal->kind != GOAL_COVER && !claims_count(goal->kept, &piece, 0))
        piece = claims_get(goal->kept, 0);

    claims_add(goal->kept, &piece, 0, 1);
    bool promising = can_work(self, marking, &piece) &&
                     (self->care == CARE_WORK || can_grow(self, marking, &piece));
    claims_add(goal->kept, &piece, 0, -1);
    return promising;
}

static bool reached(Quest *quest, Marking *marking, unsigned phase)
{
    Hunt *self = (Hunt *)quest;

    return goal_is_met(self->goal, self->fit, marking, phase) &&
           !door_is_owed(marking, &self->scratch) && is_promising(self, marking);
}

static PathStatus hunt(const Fit *fit, Marking *marking, const Goal *goal, Care care,
                       unsigned horizon, int64_t *budget, Moves *path)
{
    Hunt self = {
        .quest = {offer, admits, reached, goal_first_phase(goal, marking), PLANNER_LONGEST, budget},
        .fit = fit,
        .goal = goal,
        .care = care,
        .horizon = horizon,
    };
    PathStatus status = path_search(marking, &self.quest, path);

    moves_clear(&self.scratch);
    return status;
}

static PathStatus hunt_afresh(const Fit *fit, Marking *marking, const Goal *goal, Care care,
                              Moves *path)
{
    int64_t budget = BUDGET;

    return hunt(fit, marking, goal, care, REST_HORIZON, &budget, path);
}

/* Whether the link could still grow if it stayed as it is. */
static bool has_room(const Fit *fit, Marking *marking, const Goal *goal)
{
    Goal stay = *goal;

    stay.below = marking->unrest + 1;
    return hunt_afresh(fit, marking, &stay, CARE_GROWTH, NULL) == PATH_FOUND;
}

PathStatus planner_search(const Fit *fit, Marking *marking, Goal *goal, Moves *path)
{
    PathStatus status = hunt_afresh(fit, marking, goal, CARE_GROWTH, path);

    if (status == PATH_FOUND)
        return status;
    if (goal->kind == GOAL_TIDY && !claims_size(goal->kept) && !goal->open)
        goal->desperate = true;
    else if (goal->kind == GOAL_TIDY && has_room(fit, marking, goal))
        return status; /* Giving back can wait; it is not worth the client's next lock. */
    status = hunt_afresh(fit, marking, goal, CARE_WORK, path);
    goal->may_undo = status != PATH_FOUND && goal->desperate && fit->transactional;
    return goal->may_undo ? hunt_afresh(fit, marking, goal, CARE_WORK, path) : status;
}

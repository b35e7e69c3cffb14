#include "adaptors/pair/rehearsal.h"

#include "adaptors/check/profile.h"
#include "adaptors/joint/door.h"
#include "nets/search/guess.h"

typedef struct {
    const Script *script;
    const Fit *fit;
    Marking *marking;
    Claims kept;
    bool open;
    Claim pieces[PROFILE_MANY + 1]; /* One more than is held, where the types have that many. */
    unsigned n_pieces;
    GString *why;
} Rehearsal;

static bool perform(Rehearsal *rehearsal, Goal goal)
{
    g_auto(Moves) way = {0};
    g_auto(Trail) trail = {0};

    goal.kept = &rehearsal->kept;
    g_auto(Claim) focus = goal.focus = claim_copy(&goal.focus);
    goal.open = goal.kind != GOAL_UNDO && (goal.open || rehearsal->open);
    if (planner_search(rehearsal->fit, rehearsal->marking, &goal, &way) != PATH_FOUND ||
        goal.may_undo)
        return false;
    for (unsigned i = 0; i < way.n; i++)
        firing_apply(rehearsal->marking, moves_get(&way, i), &trail);
    rehearsal->open = goal.open;
    return true;
}

static void tidy(Rehearsal *rehearsal, const Claim *focus)
{
    while (!marking_at_rest(rehearsal->marking) &&
           perform(rehearsal, planner_tidying(rehearsal->marking, focus, &rehearsal->kept)))
        ;
}

G_GNUC_PRINTF(2, 3)
static bool object(Rehearsal *rehearsal, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_string_vprintf(rehearsal->why, format, args);
    va_end(args);
    return false;
}

static bool cover(Rehearsal *rehearsal, const Claim *piece)
{
    int n_held = claims_size(&rehearsal->kept);

    if (!rehearsal->fit->server->n_holding)
        return true;
    if (!perform(rehearsal, (Goal){GOAL_COVER, *piece})) {
        if (n_held)
            return object(rehearsal,
                          "the client can hold %d or more of the server's resources at once, "
                          "and the server cannot lock one more while it keeps %d",
                          n_held + 1, n_held);
        return object(rehearsal,
                      "the server has no %s lock under which the client's actions can be done, and "
                      "that can then be released",
                      piece->mode == MODE_SHARED ? "shared" : "exclusive");
    }
    claims_add(&rehearsal->kept, piece, 0, 1);
    tidy(rehearsal, piece);
    return true;
}

/* An action on several resources has them all locked first. */
static bool act(Rehearsal *rehearsal, const Message *message, const Claim *focus, bool held)
{
    const Fit *fit = rehearsal->fit;
    Claim pieces[NET_MAX_ACCESSES] = {*focus};
    unsigned n_covered = 0;
    Parcel action;
    Goal goal = planner_exercise(fit, message, focus, &rehearsal->kept, &action);

    for (; message->n_accesses > 1 && n_covered < message->n_accesses; n_covered++) {
        pieces[n_covered] = rehearsal->pieces[n_covered % rehearsal->n_pieces];
        pieces[n_covered].mode = MAX(focus->mode, message->mode);
        planner_aim(fit, &message->accesses[n_covered], &pieces[n_covered], &action);
        if (!cover(rehearsal, &pieces[n_covered]))
            return false;
    }
    goal.focus = n_covered ? pieces[0] : goal.focus;
    goal.cover &= held || message->mode == MODE_EXCLUSIVE;
    goal.open |= held && !fit->server->n_holding && fit->transactional;
    if (!perform(rehearsal, goal))
        return object(rehearsal, "the server does not allow '%s' %s", message->signature->name,
                      claims_size(&rehearsal->kept) ? "while it keeps what the client holds"
                                                    : "under any locks that it can take for it");
    while (fit->server->n_holding && n_covered)
        claims_add(&rehearsal->kept, &pieces[--n_covered], 0, -1);
    tidy(rehearsal, focus);
    return true;
}

static bool work_on(Rehearsal *rehearsal, const Claim *piece)
{
    for (unsigned i = 0; i < rehearsal->fit->actions->len; i++) {
        const Message *message = rehearsal->fit->actions->pdata[i];
        if (fit_touches_pieces(rehearsal->fit, message) && message->mode <= piece->mode &&
            !act(rehearsal, message, piece, true))
            return false;
    }
    return true;
}

/* A lone write is counted among the pieces, unless there are none. */
static bool work_unheld(Rehearsal *rehearsal, const GPtrArray *actions)
{
    Claim focus = rehearsal->pieces[rehearsal->n_pieces - 1];

    for (unsigned i = 0; i < actions->len; i++) {
        const Message *message = actions->pdata[i];
        bool counted =
            message->mode == MODE_EXCLUSIVE && fit_touches_pieces(rehearsal->fit, message);

        focus.mode = MAX(message->mode, rehearsal->script->first_mode);
        if ((!claims_size(&rehearsal->kept) || !counted) && !act(rehearsal, message, &focus, false))
            return false;
    }
    return true;
}

static bool let_go_of_first(Rehearsal *rehearsal, unsigned n_held)
{
    const Claim *first = &rehearsal->pieces[0];

    if (n_held < 2 || !rehearsal->fit->server->n_holding)
        return true;
    claims_add(&rehearsal->kept, first, 0, -1);
    tidy(rehearsal, first);
    if (rehearsal->script->needs_release &&
        claim_is_touched(first, rehearsal->marking, MODE_SHARED))
        return object(rehearsal, "the server cannot release one lock and keep another");
    return !rehearsal->script->rolls ||
           cover(rehearsal, &rehearsal->pieces[n_held % rehearsal->n_pieces]);
}

static bool upgrade(Rehearsal *rehearsal)
{
    Claim piece = rehearsal->pieces[0];

    piece.mode = MODE_EXCLUSIVE;
    return !rehearsal->fit->upgrades || rehearsal->pieces[0].mode == MODE_EXCLUSIVE ||
           (cover(rehearsal, &piece) && work_on(rehearsal, &piece));
}

static bool come_to_rest(Rehearsal *rehearsal)
{
    bool undoes = rehearsal->script->undoes && rehearsal->open;

    if (!rehearsal->script->undoes_in_place)
        claims_clear(&rehearsal->kept);
    if (undoes && !perform(rehearsal, (Goal){GOAL_UNDO, rehearsal->pieces[0]}))
        return object(rehearsal, "the server cannot undo%s",
                      rehearsal->script->undoes_in_place ? " and keep its locks"
                                                         : " at every point");
    claims_clear(&rehearsal->kept);
    rehearsal->open = false;
    tidy(rehearsal, &rehearsal->pieces[0]);
    return marking_at_rest(rehearsal->marking) ||
           object(rehearsal, "the server's link cannot come to rest without undoing");
}

static bool play(Rehearsal *rehearsal)
{
    unsigned n_held = MIN(rehearsal->script->n_pieces, rehearsal->n_pieces);

    if (!work_unheld(rehearsal, rehearsal->script->alone) || !come_to_rest(rehearsal))
        return false;
    for (unsigned i = 0; i < n_held; i++)
        if (!cover(rehearsal, &rehearsal->pieces[i]) || !work_on(rehearsal, &rehearsal->pieces[i]))
            return false;
    return !n_held || (work_unheld(rehearsal, rehearsal->script->beside) && upgrade(rehearsal) &&
                       let_go_of_first(rehearsal, n_held) && come_to_rest(rehearsal));
}

/* A server may start by saying something. */
static void hear_greeting(Marking *marking)
{
    Guess guess = guess_new(GUESS_SMALL, marking);
    g_auto(Moves) moves = {0};
    g_auto(Trail) trail = {0};

    while (moves.n < PLANNER_LONGEST && door_answers(marking, &guess.sampler, 1, &moves))
        firing_apply(marking, moves_get(&moves, moves.n - 1), &trail);
}

typedef enum { ORDER_DESCENDING = 1, ORDER_LAST_FIELD_FIRST = 2, N_ORDERS = 4 } Order;

static int compare_backwards(const void *a, const void *b)
{
    int order = 0;

    for (unsigned i = NET_MAX_RESOURCE_FIELDS; !order && i-- > 0;)
        order = value_compare(((const Claim *)a)->fields[i], ((const Claim *)b)->fields[i]);
    return order;
}

static bool run_in_order(const Script *script, Order order, GString *why)
{
    g_autoptr(Marking) marking = marking_new(script->fit->server);
    Rehearsal rehearsal = {.script = script, .fit = script->fit, .marking = marking, .why = why};
    Claim samples[PROFILE_MANY + 1];

    claims_init(&rehearsal.kept, marking->net->n_resource_fields);
    while (rehearsal.n_pieces <= PROFILE_MANY &&
           planner_sample_piece(script->fit, rehearsal.n_pieces, 2, script->mode,
                                &samples[rehearsal.n_pieces]))
        rehearsal.n_pieces++;
    if (order & ORDER_LAST_FIELD_FIRST)
        qsort(samples, rehearsal.n_pieces, sizeof *samples, compare_backwards);
    for (unsigned i = 0; i < rehearsal.n_pieces; i++)
        rehearsal.pieces[i] = samples[order & ORDER_DESCENDING ? rehearsal.n_pieces - 1 - i : i];
    rehearsal.pieces[0].mode = script->first_mode;
    hear_greeting(marking);

    bool played = play(&rehearsal);
    for (unsigned i = 0; i < rehearsal.n_pieces; i++)
        claim_clear(&rehearsal.pieces[i]);
    claims_clear(&rehearsal.kept);
    return played;
}

/* A server may want its locks in order. Only sets of holds are compared, so any order will do.
 */
bool rehearsal_run(const Script *script, GString *why)
{
    for (Order order = N_ORDERS; order-- > 0;)
        if (run_in_order(script, order, why))
            return true;
    return false;
}

#include "adaptors/session/tape.h"

#include "adaptors/session/pad.h"

enum { MOST_FAILURES = 4 };

struct Tape {
    Reflex *target;
    Reflex draft;
    bool spoiled;
    bool tidied; /* The step was for giving back. */

    Claim focus; /* Its mode means nothing. */
    int64_t others[REFLEX_MOST_LANES];
    int n_holds, n_kept, n_visited;
    uint64_t flags, shape;
    unsigned n_picks;
};

/* Whether every resource in the move is the focus, and no value in it was the adaptor's to invent.
 */
static bool keeps_to_focus(const Tape *tape, const Door *door, Move move)
{
    const Transition *transition = move.transition;
    bool is_reply = door->side == SIDE_CLIENT && move_role(move) == TRUCE_REPLY;

    for (unsigned v = 0; v < transition->n_variables; v++) {
        uint8_t field = traits_sole_field(transition->variables[v].traits);
        if (is_reply && transition_leaves_open(transition, v))
            return false;
        if (field != NET_EVERY && !value_equal(move.values[v], tape->focus.fields[field]))
            return false;
    }
    return true;
}

static void cut_stencil(Tape *tape, Stencil *stencil, Move move)
{
    const Message *message = move.transition->message;
    truce_value args[TRUCE_MAX_FIELDS];

    tape->spoiled |= stencil->signature != NULL;
    stencil_clear(stencil);
    move_args(move, args);
    stencil->signature = message->signature;
    stencil->n_fields = message->signature->n_fields;
    tuple_copy(stencil->constants, args, stencil->n_fields);
    stencil->bare = true;
    for (unsigned f = 0; f < message->signature->n_fields; f++) {
        stencil->sources[f] = reflexes_classify(message, f);
        stencil->bare &= stencil->sources[f] == STENCIL_PAYLOAD;
    }
}

static void witness(void *data, const Door *door, Move move)
{
    Session *session = data;
    Tape *tape = session->tape;
    Reflex *draft = &tape->draft;
    bool from_client = signature_from_client(move.transition->message->signature);

    tape->spoiled |= !keeps_to_focus(tape, door, move);
    if (door->side == SIDE_CLIENT) {
        if (!from_client)
            cut_stencil(tape, &draft->reply, move);
    } else if (from_client) {
        cut_stencil(tape, &draft->step, move);
        draft->hoped = session->enforcer.attempt.hoped - tape->shape;
        tape->tidied = session->enforcer.attempt.below;
    } else {
        cut_stencil(tape, &draft->answer, move);
    }
}

static void set_witness(Session *session, bool taping)
{
    Door *doors[] = {&session->liveness.door, &session->enforcer.door};

    session->taping = taping;
    for (size_t i = 0; i < G_N_ELEMENTS(doors); i++) {
        doors[i]->witness = taping ? witness : NULL;
        doors[i]->witness_data = session;
    }
}

/* The pad must be closed, or just opened. */
static void count_others(Session *session, Counts focus, int64_t *others)
{
    for (unsigned lane = 0; lane < session->reflexes->n_lanes; lane++)
        others[lane] =
            pad_count_all(session, lane) - (int64_t)(focus >> lane * LANE_BITS & LANE_FULL);
}

void tape_start(Session *session, Reflex *reflex, const truce_value *focus)
{
    if (!reflex || reflex->n_failures >= MOST_FAILURES)
        return;
    if (!session->tape)
        session->tape = g_new(Tape, 1);

    Tape *tape = session->tape;
    *tape = (Tape){
        .target = reflex,
        .draft = {.trigger = reflex->trigger, .key = reflex->key, .works = true},
        .n_holds = claims_size(&session->stakes.holds),
        .n_kept = claims_size(&session->enforcer.kept),
        .n_visited = claims_size(&session->stakes.visited),
        .flags = session_flags(session),
        .shape = plans_shape(session->enforcer.door.marking),
        .n_picks = session->liveness.n_picks,
    };
    tape->focus = shelf_claim(reflex->trigger->grain << 1, focus);
    tape->focus = claim_copy(&tape->focus);
    count_others(session, reflex->key.focus, tape->others);
    set_witness(session, true);
}

static void tape_clear(Tape *tape)
{
    reflex_clear(&tape->draft);
    claim_clear(&tape->focus);
}

void tape_stop(Session *session)
{
    if (!session->taping)
        return;
    set_witness(session, false);
    tape_clear(session->tape);
}

void tape_free(Tape *tape)
{
    if (tape)
        tape_clear(tape);
    g_free(tape);
}

static void note_claim(Tape *tape, Stake *stake, const Claim *claim, int64_t count)
{
    tape->spoiled |= stake->count || count > UINT8_MAX ||
                     claim_grain(claim) & ~tape->draft.trigger->grain ||
                     !claim_overlaps(claim, &tape->focus);
    *stake = (Stake){(uint8_t)shelf_of(claim), (uint8_t)count};
}

void tape_spoil(Session *session)
{
    if (session->taping)
        session->tape->spoiled = true;
}

void tape_note_admission(Session *session, const Claim *claim)
{
    if (!session->taping)
        return;
    session->tape->spoiled |= session->tape->draft.step.signature != NULL;
    note_claim(session->tape, &session->tape->draft.admission, claim, 1);
}

void tape_note_release(Session *session, const Claim *claim, int64_t count)
{
    if (session->taping)
        note_claim(session->tape, &session->tape->draft.release, claim, count);
}

/* A wait or a refusal is the others' doing, and the next try may well go through. */
void tape_note_report(Session *session, ReportKind kind, const Claim *claim)
{
    if (kind == REPORT_WAITS || kind == REPORT_REFUSED)
        tape_stop(session);
    if (!session->taping)
        return;
    note_claim(session->tape, &session->tape->draft.reported, claim, 1);
    session->tape->draft.report = kind;
}

/* False if anything has changed that is not about the focus. */
static bool find_effect(Session *session, Tape *tape)
{
    int64_t others[REFLEX_MOST_LANES] = {0};
    View view;

    if (!pad_view(session, tape->focus.fields, tape->draft.trigger->grain, &view))
        return false;
    tape->draft.after = view.key.focus;
    count_others(session, view.key.focus, others);
    return !memcmp(others, tape->others, sizeof others);
}

/* Which visits end with a hold depends on where they are. And a retracing must come to its dictated
 * step before it has anything to give back. */
static bool check_releases(const Session *session, const Tape *tape)
{
    return (claims_size(&session->stakes.holds) >= tape->n_holds || !tape->n_visited) &&
           (claims_size(&session->enforcer.kept) >= tape->n_kept || tape->tidied ||
            !tape->draft.step.signature);
}

/* An action and its result must cross unchanged, and be all that is said. A field of the result
 * that only the client's net looks at must be matched too. */
static bool check_work(const Session *session, Tape *tape)
{
    const Pair *pair = session->pair;
    Stencil *answer = &tape->draft.answer;
    const truce_signature *step = tape->draft.step.signature;
    const truce_signature *reply = tape->draft.reply.signature;
    const truce_signature *said = tape->draft.trigger->signature;
    const Crossing *action = &pair->actions->of[said->index];

    if (said->role == TRUCE_REQUEST)
        return !step || step->role == TRUCE_REQUEST;
    if (!step || !answer->signature || !reply || !action->verbatim || step != action->to->signature)
        return false;

    const Crossing *result = &pair->results->of[answer->signature->index];
    if (!result->verbatim || reply != result->to->signature)
        return false;
    for (unsigned f = 0; f < reply->n_fields; f++)
        if (answer->sources[f] != tape->draft.reply.sources[f]) {
            answer->sources[f] = STENCIL_CONSTANT;
            answer->bare = false;
        }
    return true;
}

void tape_finish(Session *session)
{
    Tape *tape = session->tape;
    Reflex *target = tape->target;
    bool repeatable = session->calm && !tape->spoiled && tape->flags == session_flags(session) &&
                      tape->n_picks == session->liveness.n_picks && check_work(session, tape) &&
                      check_releases(session, tape) && find_effect(session, tape);

    if (repeatable && !target->works) {
        *target = tape->draft;
        tape->draft = (Reflex){0};
    } else if (target->n_failures < MOST_FAILURES) {
        target->n_failures++;
    }
    tape_stop(session);
}

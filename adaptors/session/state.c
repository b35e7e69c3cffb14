/* Making, copying and comparing sessions. */
#include "adaptors/session/reflex.h"
#include "adaptors/session/tape.h"

#define EACH_STAKE(stakes)                                                                         \
    {                                                                                              \
        &(stakes)->holds, &(stakes)->touched, &(stakes)->visited, &(stakes)->ending,               \
            &(stakes)->retained, &(stakes)->forfeited                                              \
    }
enum { N_STAKES = sizeof(Stakes) / sizeof(Claims) };

static GArray *new_claim_list(void)
{
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));

    g_array_set_clear_func(claims, (GDestroyNotify)claim_clear);
    return claims;
}

Session *session_new(House *house, const Pair *pair, int link, bool serial)
{
    Session *session = g_new0(Session, 1);
    Claims *stakes[N_STAKES] = EACH_STAKE(&session->stakes);

    session->house = house;
    session->host = house->desk.joint->host;
    session->reflexes = pair->reflexes;
    session->pair = pair;
    session->link = link;
    session->grant.claims = new_claim_list();
    liveness_init(&session->liveness, pair->tutor, &house->desk, link);
    enforcer_init(&session->enforcer, &pair->fit, pair->plans, &house->desk, link);
    journal_init(&session->journal, pair->fit.server);
    for (unsigned i = 0; i < N_STAKES; i++)
        claims_init(stakes[i], pair->fit.server->n_resource_fields);
    guard_join(house->guard, link, serial || pair->terms.stubborn);
    return session;
}

static void copy_grant(Grant *grant, const Grant *original)
{
    grant->reply = (Moves){0};
    grant->claims = new_claim_list();
    if (original->reply.n)
        moves_add(&grant->reply, moves_get(&original->reply, 0));
    for (unsigned i = 0; i < original->claims->len; i++) {
        Claim claim = claim_copy(&g_array_index(original->claims, Claim, i));
        g_array_append_val(grant->claims, claim);
    }
}

Session *session_copy(const Session *original, House *house)
{
    Session *session = g_memdup2(original, sizeof *original);
    Claims *stakes[N_STAKES] = EACH_STAKE(&session->stakes);
    const Claims *originals[N_STAKES] = EACH_STAKE(&original->stakes);

    session->house = house;
    session->host = house->desk.joint->host;
    session->taping = false;
    session->tape = NULL;
    reflex_init_copy(session, original);
    liveness_init_copy(&session->liveness, &original->liveness, &house->desk);
    enforcer_init_copy(&session->enforcer, &original->enforcer, &house->desk);
    journal_init_copy(&session->journal, &original->journal);
    for (unsigned i = 0; i < N_STAKES; i++)
        claims_init_copy(stakes[i], originals[i]);
    inbox_init_copy(&session->inbox, &original->inbox);
    parcel_copy(&session->outbox, &original->outbox);
    copy_grant(&session->grant, &original->grant);
    parcel_copy(&session->work.action, &original->work.action);
    parcel_copy(&session->work.original, &original->work.original);
    for (unsigned i = 0; i < original->work.n_reaches; i++)
        session->work.reaches[i].claim = claim_copy(&original->work.reaches[i].claim);
    inbox_init_copy(&session->news, &original->news);
    trail_init_copy(&session->unsent, &original->unsent);
    parcel_copy(&session->mending.cause, &original->mending.cause);
    session->deadlines = original->deadlines ? g_array_copy(original->deadlines) : NULL;
    return session;
}

static uint64_t hash_task(const Session *session)
{
    const Grant *grant = &session->grant;
    const Work *work = &session->work;
    uint64_t hash = session->task;

    if (grant->reply.n) {
        Move reply = moves_get(&grant->reply, 0);
        hash = hash_mix(hash_mix(hash, reply.transition->index), grant->n_covered);
        hash = tuple_hash(hash, reply.values, reply.transition->n_variables);
    }
    if (work->action.message)
        hash = hash_mix(hash, work->n_covered << 8 | work->n_saved << 1 | work->is_stale);
    for (unsigned i = 0; i < work->n_reaches; i++)
        hash = claim_hash(hash_mix(hash, work->reaches[i].tenure), &work->reaches[i].claim);
    for (unsigned i = 0; session->deadlines && i < session->deadlines->len; i++) {
        const Deadline *deadline = &g_array_index(session->deadlines, Deadline, i);
        hash = hash_mix(hash_mix(hash, deadline->token), (uint64_t)deadline->left);
    }
    return parcel_hash(parcel_hash(hash, &work->action), &work->original);
}

void session_digest(const Session *session, GArray *words)
{
    const Claims *stakes[N_STAKES] = EACH_STAKE(&session->stakes);
    const uint64_t state[] = {
        (uint64_t)session->link,
        session->presence << 5 | session->patience << 3 | session->throttled << 2 |
            session->dirty << 1 | session->undo_due,
        marking_hash(session_marking(session)),
        reflex_hash(session),
        inbox_hash(&session->inbox),
        inbox_hash(&session->news),
        parcel_hash(session->mending.owes_undo << 2 | session->undone_by_server << 1 |
                        session->hurried,
                    &session->mending.cause),
        parcel_hash(0, &session->outbox),
        hash_task(session),
        journal_hash(&session->journal),
    };

    g_array_append_vals(words, state, G_N_ELEMENTS(state));
    for (unsigned i = 0; i < N_STAKES; i++) {
        uint64_t hash = bag_hash(&stakes[i]->bag);
        g_array_append_val(words, hash);
    }
    enforcer_digest(&session->enforcer, words);
}

void session_free(Session *session)
{
    if (!session)
        return;

    Claims *stakes[N_STAKES] = EACH_STAKE(&session->stakes);
    for (unsigned i = 0; i < N_STAKES; i++)
        claims_clear(stakes[i]);
    liveness_clear(&session->liveness);
    enforcer_clear(&session->enforcer);
    journal_clear(&session->journal);
    tape_free(session->tape);
    reflex_forget(session);
    inbox_clear(&session->inbox);
    parcel_clear(&session->outbox);
    moves_clear(&session->grant.reply);
    g_array_unref(session->grant.claims);
    parcel_clear(&session->work.action);
    parcel_clear(&session->work.original);
    for (unsigned i = 0; i < session->work.n_reaches; i++)
        claim_clear(&session->work.reaches[i].claim);
    inbox_clear(&session->news);
    trail_clear(&session->unsent);
    parcel_clear(&session->mending.cause);
    g_clear_pointer(&session->deadlines, g_array_unref);
    g_free(session);
}

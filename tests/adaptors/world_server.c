/* A server that answers in any way its net allows, and keeps the holds that the net declares. */
#include "tests/adaptors/world.h"

#include "adaptors/joint/door.h"
#include "nets/search/guess.h"

static bool links_hold(World *world, int except, const Claim *claim)
{
    for (int link = 0; link < world->fixture->n_links; link++)
        if (link != except && claim_is_touched(claim, world->tills[link].party.marking,
                                               mode_least_clashing(claim->mode)))
            return true;
    return false;
}

/* A release that gets no reply may still be on its way. */
static bool has_unread(const World *world)
{
    for (int link = 0; link < world->fixture->n_links; link++)
        if (world->fixture->links[link].sent[SIDE_SERVER].length)
            return true;
    return false;
}

/* With no holds to make a link wait, an undo that gets no reply must not be overtaken. */
static bool would_overtake_undo(const World *world, int link)
{
    for (int other = 0; other < world->fixture->n_links; other++)
        for (GList *at = world->fixture->links[other].sent[SIDE_SERVER].head; at; at = at->next)
            if (((Parcel *)at->data)->message->undoes)
                return other != link;
    return false;
}

static bool is_grantable(World *world, int link, Move move)
{
    Claim outsider = world_claim(world->outsider_cell, MODE_EXCLUSIVE);
    unsigned arc = 0;
    Claim gain;

    while (claim_next_gain(move, world->tills[link].party.marking, &arc, &gain)) {
        if (links_hold(world, link, &gain))
            world->fault = "the adaptor's own links contend at the server";
        if (world->outsider_cell >= 0 && claim_clashes(&gain, &outsider))
            return false;
    }
    return true;
}

static void restore(World *world, Till *till)
{
    for (int cell = 0; cell < LEDGER_CELLS; cell++) {
        if (till->before[cell] >= 0)
            world->cells[cell] = till->before[cell];
        till->before[cell] = -1;
    }
}

static void work(World *world, Till *till, const Parcel *parcel)
{
    const Message *message = parcel->message;

    if (message->mode == MODE_SHARED)
        till->value = world->cells[world_cell(parcel, 0)];
    for (unsigned i = 0; message->mode == MODE_EXCLUSIVE && i < message->n_accesses; i++) {
        int cell = world_cell(parcel, i);
        if (till->before[cell] < 0)
            till->before[cell] = world->cells[cell];
        world->cells[cell] = world_value(parcel, i);
        ledger_carried_out(&world->ledger, world->cells[cell]);
    }
    if (message->undoes)
        restore(world, till);
}

/* Now and then, unless it would cross a message. */
static bool send_event(World *world, int link)
{
    Marking *marking = world->tills[link].party.marking;
    const FixtureLink *on = &world->fixture->links[link];
    g_auto(Moves) events = {0};

    if (!marking->net->n_events || on->sent[SIDE_SERVER].length || world_roll(world, 40))
        return false;
    for (unsigned t = 0; t < marking->net->n_events; t++)
        binding_search(marking, marking->net->events[t], NULL, &sampler_every, UINT_MAX, &events);
    if (!events.n)
        return false;
    world->n_setbacks++;
    world_say(world, link, SIDE_SERVER,
              moves_get(&events, (unsigned)world_roll(world, (int)events.n)), NULL);
    return true;
}

/* It mostly grants what it can, and now and then gives any other answer. */
static bool answer(World *world, int link)
{
    Till *till = &world->tills[link];
    Guess guess = guess_new(GUESS_ANSWER, till->party.marking);
    g_auto(Moves) answers = {0};
    int chosen = -1;

    guess.fresh = 1 + (uint64_t)world_roll(world, 5);
    door_answers(till->party.marking, &guess.sampler, UINT_MAX, &answers);
    for (unsigned i = 0; i < answers.n; i++) {
        Move move = moves_get(&answers, i);
        if (move_gains(move, till->party.marking) && has_unread(world))
            return false;
        if (is_grantable(world, link, move) && (chosen < 0 || !world_roll(world, 8)))
            chosen = (int)i;
    }
    if (chosen < 0)
        return false;

    Move move = moves_get(&answers, (unsigned)chosen);
    truce_value value = truce_int(till->value);
    if (move.transition->message->undoes) {
        world->n_setbacks++;
        restore(world, till);
        ledger_roll_back(&world->ledger, link, till->first_write);
    }
    world_say(world, link, SIDE_SERVER, move,
              g_str_equal(move.transition->name, "Value") ? &value : NULL);
    return true;
}

bool world_step_server(World *world, int link)
{
    Till *till = &world->tills[link];
    g_auto(Parcel) parcel = {0};

    if (!would_overtake_undo(world, link) && world_hear(world, link, SIDE_SERVER, &parcel))
        work(world, till, &parcel);
    else if (!send_event(world, link) && !answer(world, link))
        return false;
    if (!marking_at_rest(till->party.marking))
        return true;
    for (int cell = 0; cell < LEDGER_CELLS; cell++)
        till->before[cell] = -1;
    till->first_write = world->ledger.order->len;
    return true;
}

/* It takes one cell, and later reads it, writes it and lets go. */
bool world_step_outsider(World *world)
{
    int cell = world->outsider_cell;

    if (cell < 0) {
        Claim claim = world_claim(cell = world_roll(world, LEDGER_CELLS), MODE_EXCLUSIVE);
        if (world->fixture->spec.server->n_holding && !links_hold(world, -1, &claim))
            world->outsider_cell = cell;
        return world->outsider_cell >= 0;
    }

    const char *fault = ledger_read(&world->ledger, LEDGER_OUTSIDER, cell, world->cells[cell]);
    world->fault = fault ? fault : world->fault;
    world->cells[cell] = ledger_new_write(&world->ledger, LEDGER_OUTSIDER, cell);
    ledger_carried_out(&world->ledger, world->cells[cell]);
    ledger_settle(&world->ledger, LEDGER_OUTSIDER, false);
    g_string_append_printf(world->story, "\n        outsider writes cell %d", cell);
    world->outsider_cell = -1;
    return true;
}

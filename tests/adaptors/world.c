#include "tests/adaptors/world.h"

#include "nets/engine/firing.h"
#include "nets/engine/print.h"

enum { MOST_STEPS = 200000 };

int world_roll(World *world, int n)
{
    return g_rand_int_range(world->fixture->random, 0, n);
}

int world_cell(const Parcel *action, unsigned resource)
{
    const uint8_t *fields = action->message->accesses[resource].fields;

    return (int)(action->args[fields[1]].integer * LEDGER_SIZE + action->args[fields[0]].integer);
}

int64_t world_value(const Parcel *action, unsigned resource)
{
    return action->args[action->message->accesses[resource].fields[1] + 1].integer;
}

Claim world_claim(int cell, Mode mode)
{
    return (Claim){mode, {truce_int(cell % LEDGER_SIZE), truce_int(cell / LEDGER_SIZE)}};
}

static Party *party_of(World *world, int link, Side side)
{
    return side == SIDE_CLIENT ? &world->clients[link].party : &world->tills[link].party;
}

static void narrate(World *world, int link, Side side, const char *verb, const Parcel *parcel)
{
    g_string_append_printf(world->story, "\n%s %d %s ",
                           side == SIDE_CLIENT ? "client" : "        server", link, verb);
    message_print(world->story, parcel->message->signature, parcel->args);
}

static bool carry(World *world, int link, Side from)
{
    g_autofree Parcel *parcel = g_queue_pop_head(&party_of(world, link, from)->outgoing);
    Client *client = &world->clients[link];

    if (parcel) {
        if (!world->fixture->links[link].closed[from])
            fixture_give(world->fixture, link, from, parcel->message, parcel->args);
        parcel_clear(parcel);
        return true;
    }
    if (from == SIDE_SERVER || !client->left || client->hung_up ||
        world->fixture->links[link].closed[SIDE_CLIENT])
        return false;
    fixture_hang_up(world->fixture, link, SIDE_CLIENT);
    return client->hung_up = true;
}

void world_say(World *world, int link, Side side, Move move, const truce_value *values)
{
    const truce_signature *signature = move.transition->message->signature;
    Party *party = party_of(world, link, side);
    Parcel *parcel = g_new(Parcel, 1);
    truce_value args[TRUCE_MAX_FIELDS];
    g_auto(Trail) trail = {0};

    move_args(move, args);
    for (unsigned f = 0; values && f < signature->n_fields; f++)
        if (g_str_has_suffix(signature->fields[f].name, "value"))
            args[f] = *values++;
    parcel_pack(parcel, move.transition->message, args);
    firing_apply(party->marking, move, &trail);
    g_queue_push_tail(&party->outgoing, parcel);
    narrate(world, link, side, "says", parcel);

    /* These nets do not allow for an event that crosses a message. */
    if (party->marking->net->n_events)
        carry(world, link, side);
}

bool world_hear(World *world, int link, Side side, Parcel *parcel)
{
    Marking *marking = party_of(world, link, side)->marking;
    g_auto(Moves) moves = {0};
    g_auto(Trail) trail = {0};

    if (!fixture_take(world->fixture, link, side, parcel))
        return false;
    narrate(world, link, side, "hears", parcel);
    if (firing_find(marking, parcel->message, parcel->args, &moves) == FIRING_OK)
        firing_apply(marking, moves_get(&moves, 0), &trail);
    else
        world->fault = "the adaptor broke a protocol";
    return true;
}

static bool try_event(World *world, int event)
{
    int link = event / 4;

    switch (event % 4) {
    case 0:
        return world_step_client(world, link);
    case 1:
        return world_step_server(world, link);
    default:
        return carry(world, link, event % 2 ? SIDE_SERVER : SIDE_CLIENT);
    }
}

static bool step(World *world)
{
    int n_events = 4 * world->fixture->n_links;
    int first = world_roll(world, n_events);

    fixture_pass_time(world->fixture, world_roll(world, 100));
    if (!world_roll(world, 200))
        fixture_swap_for_copy(world->fixture);
    if (!world_roll(world, 25))
        world_step_outsider(world);
    for (int i = 0; i < n_events; i++)
        if (try_event(world, (first + i) % n_events))
            return true;
    return (world->outsider_cell >= 0 && world_step_outsider(world)) ||
           fixture_fire_timer(world->fixture, INT32_MAX);
}

static unsigned count_setback_reports(const Fixture *fixture)
{
    return fixture->reports[REPORT_HOLD_LOST] + fixture->reports[REPORT_ROLLED_BACK];
}

static const char *judge_ending(World *world, bool with_deaths)
{
    const Fixture *fixture = world->fixture;

    for (int link = 0; link < fixture->n_links; link++) {
        if (!fixture->links[link].closed[SIDE_SERVER] || !world->clients[link].left)
            return "deadlock";
        if (!marking_at_rest(world->tills[link].party.marking))
            return "a link to the server was closed in mid-section";
    }
    if (!with_deaths && fixture->reports[REPORT_LEFT])
        return "a client was said to have left in mid-section";
    if (ledger_has_lost_write(&world->ledger) && !count_setback_reports(fixture))
        return "a rollback was kept quiet";
    return ledger_audit(&world->ledger, world->cells);
}

static void add_link(World *world, unsigned kind, Cast cast)
{
    int link = fixture_open(world->fixture, kind);
    Client *client = &world->clients[link];

    client->party.marking = marking_new(world->fixture->spec.clients[kind]);
    client->moves_left = cast.n_moves;
    client->dies_in =
        cast.with_deaths && world_roll(world, 2) ? world_roll(world, cast.n_moves) : -1;
    world->tills[link].party.marking = marking_new(world->fixture->spec.server);
    for (int cell = 0; cell < LEDGER_CELLS; cell++)
        client->known[cell] = world->tills[link].before[cell] = -1;
}

static void party_clear(Party *party)
{
    for (Parcel *parcel = NULL; (parcel = g_queue_pop_head(&party->outgoing)); g_free(parcel))
        parcel_clear(parcel);
    marking_free(party->marking);
}

const char *world_run(Fixture *fixture, Cast cast, GString *story)
{
    World world = {.fixture = fixture, .outsider_cell = -1, .story = story};

    ledger_init(&world.ledger);
    for (int i = 0; i < cast.n_clients; i++)
        add_link(&world, cast.kinds[i], cast);
    for (int n = 0; !world.fault && step(&world); n++) {
        if (fixture->n_faults >
            fixture->reports[REPORT_LEFT] + MIN(world.n_setbacks, count_setback_reports(fixture)))
            world.fault = fixture->reports[REPORT_NO_WAY] ? "the adaptor found no way"
                                                          : "the adaptor reported a fault";
        if (n == MOST_STEPS)
            world.fault = "livelock";
    }
    if (!world.fault)
        world.fault = judge_ending(&world, cast.with_deaths);
    for (int link = 0; link < cast.n_clients; link++) {
        party_clear(&world.clients[link].party);
        party_clear(&world.tills[link].party);
    }
    ledger_clear(&world.ledger);
    return world.fault;
}

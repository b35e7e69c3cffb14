#include "adaptors/joint/door.h"

#include "nets/search/guess.h"

enum { MOST_ALLOWED = 12 };

void desk_clear(Desk *desk)
{
    moves_clear(&desk->moves);
    trail_clear(&desk->trail);
}

static void set_up(Door *door, Marking *marking, Desk *desk, int link, Side side)
{
    const truce_protocol *protocol = &marking->net->protocol;

    *door = (Door){.desk = desk, .link = link, .side = side, .marking = marking};
    for (unsigned m = 0; m < protocol->n_signatures; m++)
        door->widest = MAX(door->widest, protocol->signatures[m].n_fields);
    door->heard_args = g_new0(truce_value, DOOR_HISTORY * door->widest + 1);
}

void door_init(Door *door, const Net *net, Desk *desk, int link, Side side)
{
    set_up(door, marking_new(net), desk, link, side);
}

void door_init_copy(Door *door, const Door *original, Desk *desk)
{
    set_up(door, marking_copy(original->marking), desk, original->link, original->side);
}

void door_clear(Door *door)
{
    tuple_unref(door->heard_args, DOOR_HISTORY * door->widest);
    g_clear_pointer(&door->heard_args, g_free);
    g_clear_pointer(&door->marking, marking_free);
}

void door_remember(Door *door, const truce_signature *signature, const truce_value *args)
{
    unsigned slot = door->n_heard++ % DOOR_HISTORY;
    truce_value *kept = door->heard_args + (size_t)slot * door->widest;

    door->heard[slot] = signature;
    for (unsigned f = 0; f < signature->n_fields; f++) {
        value_unref(kept[f]);
        kept[f] = value_ref(args[f]);
    }
}

void door_apply(Door *door, Move move)
{
    truce_value args[TRUCE_MAX_FIELDS];

    if (G_UNLIKELY(door->witness))
        door->witness(door->witness_data, door, move);
    trail_reset(&door->desk->trail);
    firing_apply(door->marking, move, &door->desk->trail);
    move_args(move, args);
    door_remember(door, move.transition->message->signature, args);
}

Move door_fire(Door *door, const Message *message, const truce_value *args, bool fatal)
{
    Moves *moves = &door->desk->moves;

    moves_truncate(moves, 0);
    FiringStatus status = firing_find(door->marking, message, args, moves);
    if (G_UNLIKELY(status != FIRING_OK)) {
        ReportKind kind = status == FIRING_FORBIDDEN ? REPORT_FORBIDDEN : REPORT_AMBIGUOUS;
        door_blame(door,
                   (Report){.kind = kind, .fatal = fatal, .message = {message->signature, args}});
        return (Move){0};
    }
    door_apply(door, moves_get(moves, 0));
    return moves_get(moves, 0);
}

void door_report(const Door *door, Report report)
{
    JointHost *host = door_host(door);

    report.link = door->link;
    if (report.kind >= REPORT_FIRST_FAULT || door_reports(door, report.kind))
        host->report(host, &report);
}

/* The messages that a net allows, with `_` wherever the sender has a choice. */
typedef struct {
    Moves moves;
    Utterance utterances[MOST_ALLOWED];
    truce_value args[MOST_ALLOWED][TRUCE_MAX_FIELDS];
    unsigned n;
} Allowed;

static void allow(Allowed *allowed, Move move)
{
    const Transition *transition = move.transition;
    const truce_signature *signature = transition->message->signature;
    truce_value *args = allowed->args[allowed->n];

    move_args(move, args);
    for (unsigned f = 0; f < signature->n_fields; f++)
        if (transition_leaves_open(transition, transition->args[f]))
            args[f] = VALUE_ANY;
    for (unsigned i = 0; i < allowed->n; i++)
        if (allowed->utterances[i].signature == signature &&
            tuple_equal(allowed->args[i], args, signature->n_fields))
            return;
    allowed->utterances[allowed->n++] = (Utterance){signature, args};
}

static void list_allowed(Marking *marking, bool from_client, Allowed *allowed)
{
    const Net *net = marking->net;
    Guess guess = guess_new(GUESS_ANSWER, marking);

    for (unsigned t = 0; t < net->n_transitions; t++)
        if (signature_from_client(net->transitions[t].message->signature) == from_client)
            binding_search(marking, &net->transitions[t], NULL, &guess.sampler, 3, &allowed->moves);
    for (unsigned i = 0; i < allowed->moves.n && allowed->n < MOST_ALLOWED; i++)
        allow(allowed, moves_get(&allowed->moves, i));
}

static Utterance heard(const Door *door, unsigned number)
{
    size_t slot = number % DOOR_HISTORY;

    return (Utterance){door->heard[slot], door->heard_args + slot * door->widest};
}

Utterance door_last_heard(const Door *door)
{
    return heard(door, door->n_heard - 1);
}

Report door_describe_wait(const Door *door)
{
    Report report = {.kind = REPORT_WAITS,
                     .link = door->link,
                     .side = door->side,
                     .obstacle = OBSTACLE_SERVER,
                     .other = REPORT_NOBODY};

    for (unsigned n = door->n_heard - MIN(door->n_heard, DOOR_HISTORY); n != door->n_heard; n++)
        if (signature_from_client(heard(door, n).signature))
            report.message = heard(door, n);
    return report;
}

void door_blame(Door *door, Report report)
{
    Utterance steps[DOOR_HISTORY];
    Allowed allowed = {0};

    report.n_steps = MIN(door->n_heard, DOOR_HISTORY);
    for (unsigned i = 0; i < report.n_steps; i++)
        steps[i] = heard(door, door->n_heard - report.n_steps + i);
    if (report.message.signature)
        list_allowed(door->marking, signature_from_client(report.message.signature), &allowed);
    report.side = door->side;
    report.marking = door->marking;
    report.steps = steps;
    report.allowed = allowed.utterances;
    report.n_allowed = allowed.n;
    door_report(door, report);
    moves_clear(&allowed.moves);
}

unsigned door_answers(Marking *marking, const Sampler *sampler, unsigned most, Moves *moves)
{
    const Net *net = marking->net;
    unsigned found = 0;

    for (unsigned t = 0; t < net->n_answers && found < most; t++)
        if (binding_is_possible(marking, net->answers[t]))
            found += binding_search(marking, net->answers[t], NULL, sampler, most - found, moves);
    return found;
}

bool door_is_owed(Marking *marking, Moves *scratch)
{
    Guess guess = guess_new(GUESS_ANSWER, marking);
    unsigned n = scratch->n;
    bool owed = door_answers(marking, &guess.sampler, 1, scratch);

    moves_truncate(scratch, n);
    return owed;
}

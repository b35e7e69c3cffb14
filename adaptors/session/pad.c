#include "adaptors/session/pad.h"

enum {
    N_SETS = 4,      /* Of claims, that can be in use while a session is calm. */
    MOST_MIXED = 32, /* Claims in a set of several shelves, which has to be counted row by row. */
};

static Claims *set_of(Session *session, unsigned set)
{
    Claims *sets[N_SETS] = {&session->stakes.holds, &session->enforcer.kept,
                            &session->stakes.touched, &session->stakes.visited};

    return sets[set];
}

static Marking *marking_of(const Session *session, Side side)
{
    return side == SIDE_CLIENT ? session->liveness.door.marking : session->enforcer.door.marking;
}

static int64_t count_in(Counts counts, unsigned lane)
{
    return (int64_t)(counts >> lane * LANE_BITS & LANE_FULL);
}

static void make_token(const Lane *lane, const truce_value *fields, truce_value *token)
{
    for (unsigned f = 0; f < lane->place->n_fields; f++)
        token[f] = fields[lane->fields[f]];
}

static int64_t look_up(Session *session, const Lane *lane, const truce_value *fields)
{
    truce_value token[NET_MAX_RESOURCE_FIELDS];

    if (!lane->place)
        return claims_count_on(set_of(session, lane->set), lane->shelf, fields, 0);
    make_token(lane, fields, token);
    return bag_count(&marking_of(session, lane->side)->bags[lane->place->index], token, INT64_MAX);
}

static void write_back(Session *session, Counts counts, Counts stored, const truce_value *fields)
{
    truce_value token[NET_MAX_RESOURCE_FIELDS];

    for (Counts changed = counts_flags(counts ^ stored); changed; changed &= changed - 1) {
        unsigned number = (unsigned)__builtin_ctzll(changed) / LANE_BITS;
        const Lane *lane = &session->reflexes->lanes[number];
        int64_t change = count_in(counts, number) - count_in(stored, number);

        if (!lane->place) {
            claims_add_on(set_of(session, lane->set), lane->shelf, fields, 0, change);
            continue;
        }
        make_token(lane, fields, token);
        marking_change(marking_of(session, lane->side), lane->place, token, change);
    }
}

/* Moves tokens between those that have a note and those that do not. */
static void add_unnoted(Pad *pad, Counts counts, int sign)
{
    for (Counts lanes = counts_flags(counts); lanes; lanes &= lanes - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(lanes);
        int64_t left = pad->unnoted[bit / LANE_BITS] += sign * count_in(counts, bit / LANE_BITS);
        pad->elsewhere = (pad->elsewhere & ~((Counts)1 << bit)) | (Counts)(left > 0) << bit;
    }
}

static void retire(Session *session, const Note *note)
{
    if (note->counts | note->stored) {
        write_back(session, note->counts, note->stored, note->fields);
        add_unnoted(&session->pad, note->counts, 1);
    }
    tuple_unref(note->fields, NET_MAX_RESOURCE_FIELDS);
}

/* A note that has come to nothing is the first to go, which keeps the list short. */
static Note *make_room(Session *session, const Note *spared)
{
    Pad *pad = &session->pad;
    Note *note = pad->notes;

    while (note < pad->notes + pad->n_notes && (note->counts || note == spared))
        note++;
    if (note == pad->notes + pad->n_notes && pad->n_notes < PAD_NOTES)
        return &pad->notes[pad->n_notes++];
    while (note == pad->notes + pad->n_notes || note == spared)
        note = &pad->notes[pad->next_victim++ % PAD_NOTES];
    retire(session, note);
    return note;
}

Note *pad_add_note(Session *session, unsigned grain_number, const truce_value *focus,
                   const Note *spared)
{
    const Reflexes *reflexes = session->reflexes;
    Counts counts = 0;

    for (Counts lanes = session->pad.elsewhere & reflexes->lanes_of[grain_number]; lanes;
         lanes &= lanes - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(lanes);
        int64_t count = look_up(session, &reflexes->lanes[bit / LANE_BITS], focus);
        if (count > LANE_FULL)
            return NULL;
        counts |= (Counts)count << bit;
    }

    Note *note = make_room(session, spared);
    note->counts = note->stored = counts;
    note->grain = reflexes->grains[grain_number];
    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        note->fields[i] = note->grain >> i & 1 ? value_ref(focus[i]) : VALUE_ANY;
    add_unnoted(&session->pad, counts, -1);
    return note;
}

static int64_t count_shelf(const Claims *claims, Shelf shelf)
{
    int64_t count = 0;

    if (!(claims->shelves & (claims->shelves - 1)))
        return claims->shelves >> shelf & 1 ? claims->bag.total : 0;
    for (int row = 0; row < claims_size(claims); row++)
        count += claims_shelf(claims, row) == shelf ? claims_repeats(claims, row) : 0;
    return count;
}

int64_t pad_count_all(Session *session, unsigned number)
{
    const Lane *lane = &session->reflexes->lanes[number];

    return lane->place ? marking_of(session, lane->side)->bags[lane->place->index].total
                       : count_shelf(set_of(session, lane->set), lane->shelf);
}

static bool open_lane(Session *session, int number)
{
    Pad *pad = &session->pad;

    if (number < 0)
        return false;

    int64_t count = pad_count_all(session, (unsigned)number);
    if (!session->reflexes->lanes[number].grain) {
        pad->common |= (Counts)(count & LANE_FULL) << number * LANE_BITS;
        return count <= LANE_FULL;
    }
    pad->unnoted[number] = count;
    pad->elsewhere |= (Counts)(count > 0) << number * LANE_BITS;
    return true;
}

bool pad_open(Session *session)
{
    Reflexes *reflexes = session->reflexes;
    Pad *pad = &session->pad;
    bool fits = true;

    pad->common = pad->elsewhere = 0;
    pad->flags = session_flags(session);
    memset(pad->unnoted, 0, sizeof pad->unnoted);
    for (Side side = SIDE_CLIENT; side <= SIDE_SERVER; side++) {
        const Marking *marking = marking_of(session, side);
        for (unsigned p = 0; fits && p < marking->net->n_places; p++)
            if (marking->bags[p].total)
                fits = open_lane(session,
                                 reflexes_place_lane(reflexes, &marking->net->places[p], side));
    }
    for (unsigned set = 0; fits && set < N_SETS; set++) {
        uint32_t shelves = set_of(session, set)->shelves;

        fits = !(shelves & (shelves - 1)) || claims_size(set_of(session, set)) <= MOST_MIXED;
        for (; fits && shelves; shelves &= shelves - 1)
            fits = open_lane(session,
                             reflexes_shelf_lane(reflexes, set, (Shelf)__builtin_ctz(shelves)));
    }
    pad->stored = pad->common;
    return fits;
}

void pad_close(Session *session)
{
    Pad *pad = &session->pad;

    while (pad->n_notes)
        retire(session, &pad->notes[--pad->n_notes]);
    write_back(session, pad->common, pad->stored, (Claim){0}.fields);
    pad->stored = pad->common;
}

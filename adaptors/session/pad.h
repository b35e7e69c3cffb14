/* While a session lives on reflexes, what it knows of each resource in hand is one word on its pad,
 * and its markings and sets are out of date. A lock that is taken and released meanwhile never
 * reaches them. Closing the pad brings them up to date. */
#pragma once

#include "adaptors/session/session.h"

/* False, with the pad left closed, if the session has a token that no lane can count. */
bool pad_open(Session *session);
void pad_close(Session *session);

/* All that the markings and sets have in a lane. */
int64_t pad_count_all(Session *session, unsigned number);

/* The pad as seen from one focus. It is good until the pad is next used. */
typedef struct {
    Key key;
    Note *notes[REFLEX_MOST_GRAINS]; /* NULL for a grain of which the focus lacks a field. */
} View;

/* Adds a note for a resource that has none, without disturbing `spared`. NULL if a count is too
 * high. */
Note *pad_add_note(Session *session, unsigned grain_number, const truce_value *focus,
                   const Note *spared);

static inline bool note_is_about(const Note *note, Grain grain, const truce_value *focus)
{
    if (note->grain != grain)
        return false;
    for (; grain; grain &= grain - 1)
        if (!value_equal(note->fields[__builtin_ctz(grain)], focus[__builtin_ctz(grain)]))
            return false;
    return true;
}

static inline Counts counts_flags(Counts counts)
{
    counts |= counts >> 2;
    return (counts | counts >> 1) & UINT64_MAX / LANE_FULL;
}

/* `known` is the fields that the focus has. */
static inline bool pad_view(Session *session, const truce_value *focus, Grain known, View *view)
{
    const Reflexes *reflexes = session->reflexes;
    Pad *pad = &session->pad;
    Counts others = 0;

    *view = (View){.key = {.focus = pad->common, .details = pad->flags}};
    for (unsigned g = 0; g < reflexes->n_grains; g++) {
        Grain grain = reflexes->grains[g];
        Note *note = pad->notes;

        if (grain & ~known)
            continue;
        while (note < pad->notes + pad->n_notes && !note_is_about(note, grain, focus))
            note++;
        if (note == pad->notes + pad->n_notes &&
            !(note = pad_add_note(session, g, focus, view->notes[0])))
            return false;
        view->notes[g] = note;
        view->key.focus |= note->counts;
    }
    for (const Note *note = pad->notes; note < pad->notes + pad->n_notes; note++)
        others |= note == view->notes[0] || note == view->notes[1] ? 0 : note->counts;
    view->key.others = counts_flags(others) | pad->elsewhere;
    return true;
}
G_STATIC_ASSERT(REFLEX_MOST_GRAINS == 2);

static inline void pad_set(Session *session, const View *view, Counts counts)
{
    const Counts *lanes_of = session->reflexes->lanes_of;

    session->pad.common = counts & ~(lanes_of[0] | lanes_of[1]);
    for (unsigned g = 0; g < REFLEX_MOST_GRAINS; g++)
        if (view->notes[g])
            view->notes[g]->counts = counts & lanes_of[g];
}

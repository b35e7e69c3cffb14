#include "adaptors/session/inbox.h"

/* The room is a power of two. */
static Parcel *slot(const Inbox *inbox, unsigned position)
{
    return &inbox->ring[(inbox->first + position) & (inbox->room - 1)];
}

static void grow(Inbox *inbox)
{
    unsigned room = MAX(1, 2 * inbox->room);
    Parcel *ring = g_new(Parcel, room);

    for (unsigned i = 0; i < inbox->n; i++)
        parcel_move(&ring[i], slot(inbox, i));
    g_free(inbox->ring);
    *inbox = (Inbox){.ring = ring, .n = inbox->n, .room = room};
}

void inbox_put(Inbox *inbox, const Message *message, const truce_value *args)
{
    if (inbox->n == inbox->room)
        grow(inbox);
    parcel_pack(slot(inbox, inbox->n++), message, args);
}

const Parcel *inbox_peek(const Inbox *inbox)
{
    return slot(inbox, 0);
}

void inbox_take(Inbox *inbox, Parcel *parcel)
{
    parcel_move(parcel, slot(inbox, 0));
    inbox->first++;
    inbox->n--;
}

void inbox_init_copy(Inbox *inbox, const Inbox *original)
{
    *inbox = (Inbox){0};
    for (unsigned i = 0; i < original->n; i++)
        inbox_put(inbox, slot(original, i)->message, slot(original, i)->args);
}

uint64_t inbox_hash(const Inbox *inbox)
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < inbox->n; i++)
        hash = parcel_hash(hash, slot(inbox, i));
    return hash;
}

void inbox_clear(Inbox *inbox)
{
    for (unsigned i = 0; i < inbox->n; i++)
        parcel_clear(slot(inbox, i));
    g_free(inbox->ring);
    *inbox = (Inbox){0};
}

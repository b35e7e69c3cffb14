/* Messages that have to wait, in order. Starts zeroed. */
#pragma once

#include "adaptors/joint/parcel.h"

typedef struct {
    Parcel *ring;
    unsigned first, n, room;
} Inbox;

void inbox_init_copy(Inbox *inbox, const Inbox *original);
uint64_t inbox_hash(const Inbox *inbox);
void inbox_clear(Inbox *inbox);

void inbox_put(Inbox *inbox, const Message *message, const truce_value *args);

const Parcel *inbox_peek(const Inbox *inbox);

/* Moves the oldest message into an empty parcel. */
void inbox_take(Inbox *inbox, Parcel *parcel);

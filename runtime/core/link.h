/* A link is a pair of ends, one for each of two components.
 *
 * It closes by a handshake. Each end sends exactly one LETTER_CLOSED, as its last letter: when its
 * owner closes it, or in answer to the other's. An end is released when it receives that letter,
 * since nothing can then be on its way to it, and the second release frees the pair.
 */
#pragma once

#include "runtime/core/component.h"

struct truce_link {
    Component *owner;
    const truce_protocol *protocol;
    void *data;
    truce_link *next, **place; /* Among its owner's links. `place` is NULL once it is released. */
    uint8_t port;
    bool provides;
    bool opened; /* Its owner has been told of it. */
    bool closed; /* It has sent its last letter, and drops what it receives. */
    bool throttles;
};

typedef struct {
    truce_link ends[2]; /* The client's, and the server's. */
    uint64_t number;
} LinkPair;

static inline LinkPair *link_pair(const truce_link *link)
{
    return (LinkPair *)(link - link->provides);
}

static inline truce_link *link_peer(truce_link *link)
{
    return link->provides ? link - 1 : link + 1;
}

/* These two are for the home thread, since a link is made and freed there. */
void link_deliver_opened(truce_link *link);
void link_deliver_closed(truce_link *link);

void link_close_all(Component *component);

/* A host for one joint, with no runtime behind it. What the joint sends is queued, time is virtual,
 * and choices come from a seed, so a test delivers one input at a time and looks. */
#pragma once

#include "adaptors/joint/joint.h"
#include "adaptors/joint/parcel.h"

enum { FIXTURE_LINKS = 8 };

typedef struct {
    const Net *nets[2]; /* By side, like the next two. */
    GQueue sent[2];     /* Of Parcel: from the joint, not yet taken. */
    bool closed[2];     /* By the joint. */
    bool throttled;
    int64_t timers[N_TIMERS]; /* When each is due, or 0. */
} FixtureLink;

typedef struct {
    JointHost host;
    Joint *joint;
    JointSpec spec;
    GPtrArray *nets, *maps, *sources;
    GRand *random;
    int64_t now;
    uint64_t fresh;
    bool whimsical; /* The learner's proposals are ignored, and any option is taken. */

    FixtureLink links[FIXTURE_LINKS];
    int n_links;
    unsigned reports[REPORT_DEADLOCK + 1]; /* How many of each kind. */
    unsigned n_faults, n_fatal;
} Fixture;

/* A net is the name of one in protocols/, or else its text. Each must pass protocol_check(). */
Net *fixture_load(const char *net, GError **error);

/* `clients` ends in NULL. The joint is still to be made, from the fixture's spec. */
Fixture *fixture_new(guint32 seed, const char *server, const char *const *clients);

/* Adds a line such as "Get = Peek(cell = x)" to the spec. */
void fixture_map(Fixture *fixture, const char *line);

void fixture_start(Fixture *fixture, Joint *joint);
void fixture_free(Fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

int fixture_open(Fixture *fixture, unsigned kind);
void fixture_give(Fixture *fixture, int link, Side from, const Message *message,
                  const truce_value *args);
void fixture_hang_up(Fixture *fixture, int link, Side side);

/* Moves the oldest message for a side into an empty parcel, if there is one. */
bool fixture_take(Fixture *fixture, int link, Side side, Parcel *parcel);

/* Fires the earliest timer, if one is due within that many microseconds. */
bool fixture_fire_timer(Fixture *fixture, int64_t within);
void fixture_pass_time(Fixture *fixture, int64_t microseconds);

/* Goes on with a copy of the joint, after checking that the two have the same digest. */
void fixture_swap_for_copy(Fixture *fixture);

/* Gives the joint a message that is spelled out, as in `Lock(1, "a", shared)`. */
void fixture_say(Fixture *fixture, int link, Side from, const char *text);

/* Takes all that the joint has sent to a side, spelled out with spaces between. The caller frees
 * it. */
char *fixture_heard(Fixture *fixture, int link, Side side);

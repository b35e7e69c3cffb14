/* The search for a way to a goal through the server's net.
 *
 * The enforcer chooses the requests and the server the replies, so a way is a hope: it supposes
 * that the server grants whatever it can. The shortest way is not always a good one, though. It may
 * end where the client's next action or next lock is out of reach, or from where only undoing leads
 * to rest. So each candidate end is tested by further, smaller searches.
 */
#pragma once

#include "adaptors/enforcer/goal.h"
#include "nets/search/path.h"

enum { PLANNER_LONGEST = 32 };

/* Appends the way to `path`. If nothing is kept and there is no other way to rest, it sets
 * `goal->desperate`, and at last `goal->may_undo`. The server must have nothing to say, and the
 * marking ends as it began. */
PathStatus planner_search(const Fit *fit, Marking *marking, Goal *goal, Moves *path);

/* A piece of the fit's grain, different for each number, or false if there are no more. All fields
 * but the first take only `radix` values. The claim is the caller's to clear. */
bool planner_sample_piece(const Fit *fit, uint64_t number, uint64_t radix, Mode mode, Claim *piece);

/* The goal of giving something back. With nothing kept, the focus is moved to what is still held.
 */
Goal planner_tidying(Marking *marking, const Claim *focus, Claims *kept);

/* Sets the arguments that name one of an action's resources. They are lent. */
void planner_aim(const Fit *fit, const Access *access, const Claim *resource, Parcel *action);

/* The goal of trying an action, with any arguments, on the resource in focus. `action` is scratch.
 */
Goal planner_exercise(const Fit *fit, const Message *message, const Claim *focus, Claims *kept,
                      Parcel *action);

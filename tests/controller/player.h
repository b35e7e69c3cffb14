/* A component that acts out the words of its `script`, as a host's type or as a plugin.
 *
 *     Lock:3:4    send that message, and wait for the answer
 *     @1          use the port at that position from now on
 *     point       reach a checkpoint
 *     nap:5       wait for that many seconds
 *     doze        wait for 2 ms
 *     fail, hang  fail, or do nothing more; at the end of the script it finishes
 *     stop        ask the system to stop
 *     spin        stay in the handler until the host's `released` is set
 *     |           ends the script of one life; the last serves for all further lives
 *
 * With `relays = yes`, it passes messages between its two ports instead, answering who spoke last.
 */
#pragma once

#include <stdatomic.h>

#include "controller/truce-system.h"

/* The start of the host's data, if it has any. */
typedef struct {
    unsigned lives; /* Of the player whose script has several. */
    atomic_bool released;
} Stage;

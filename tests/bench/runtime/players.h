/* The components of the runtime's benchmarks, written against truce.h alone. */
#pragma once

#include "runtime/truce.h"

/* request Move(x: 0..1023, y: 0..1023, n: int), and reply Moved with the same fields. */
extern const truce_protocol game;

enum { PORT_IN, PORT_OUT };
enum { SETTING_COUNT, SETTING_EFFORT, N_SETTINGS };

extern const truce_component_type echo_type, /* Answers each Move. */
    rally_type,  /* Sends `count` of them, each when the last has come back, answered or relayed. */
    relay_type,  /* Passes each on. */
    pour_type,   /* Sends `count`, and waits for an answer after every hundred. */
    gather_type; /* Adds up `count`, and gives those answers. */

/* What echo and rally compute for each message. It takes time in proportion to the effort. */
uint64_t toil(uint64_t word, int64_t effort);

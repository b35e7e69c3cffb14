/* A joint around another, which shows what goes in and what comes out, in the order in which the
 * inner joint sees and does it. */
#pragma once

#include "adaptors/joint/joint.h"

typedef struct {
    /* A message on one side of a link, in either direction. */
    void (*message)(void *data, int link, Side side, const truce_signature *signature,
                    const truce_value *args);

    /* One side of a link is closed, by the joint or by its peer. */
    void (*closed)(void *data, int link, Side side, bool by_joint);
    void *data;
} TapListener;

/* The tap takes the joint. It cannot be copied or digested. */
Joint *tap_new(Joint *inner, TapListener listener);

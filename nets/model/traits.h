/* Finds out what the values in a net stand for, so that a search can guess well at arguments. */
#pragma once

#include "nets/model/net.h"

/* Sets the traits of every variable and of every field of a place. */
void traits_trace(Net *net);

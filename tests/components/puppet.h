/* A client of the whiteboard that says what a test tells it to. */
#pragma once

#include "tests/components/scene.h"

/* It belongs to the scene's runtime. */
typedef struct Puppet Puppet;

Puppet *puppet_new(Scene *scene);

/* Sends a message such as "Lock 1 2" on the puppet's next turn, and runs until all is quiet.
 * Returns puppet_heard(). */
const char *puppet_say(Puppet *puppet, const char *line);

/* What has come since the last call, such as "Square(true, 0)", "closed" or "". */
const char *puppet_heard(Puppet *puppet);

/* Dies, and runs until all is quiet. */
void puppet_die(Puppet *puppet);

#define assert_answer(puppet, line, answer) assert_string_equal(puppet_say(puppet, line), answer)

/* The `truce` command. It lives in the library, so that it shares one runtime with its plugins. */
#pragma once

#include "runtime/truce.h"

/* Returns the exit status. It is exported for main.c alone: hosts use truce-system.h. */
TRUCE_API int truce_main(int argc, char **argv);

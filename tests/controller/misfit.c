/* A library that is no plugin: its table has the NAME and the VERSION that the build gives it. */
#include <truce.h>

TRUCE_API const truce_component_type NAME = {.version = VERSION, .name = "misfit"};

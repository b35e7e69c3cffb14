/* The components of a system that is being loaded, from their `[component NAME]` sections. */
#pragma once

#include "controller/system/section.h"
#include "controller/system/system.h"

/* The most copies of one section. */
enum { ROSTER_MAX_BUILT_IN = 100000, ROSTER_MAX_PROGRAMS = 1000 };

/* How many clients a socket has at once, unless its section says. */
enum { ROSTER_VISITORS = 10000 };

typedef struct {
    System *system;
    const SystemCatalog *catalog;
    GTree *by_name;      /* Not a hash table, which chosen names could make slow. */
    GPtrArray *sections; /* The Section of each component. */
    GHashTable *nets;    /* From a file's identity to its Net. */
} Roster;

/* Gives the system its empty list of components. */
Roster roster_new(System *system, const SystemCatalog *catalog);
void roster_clear(Roster *roster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roster, roster_clear)

/* The section must outlive the roster. */
bool roster_add(Roster *roster, const Section *section, GError **error);

/* An untyped port. `name` may be NULL. */
SystemPort *roster_add_port(Roster *roster, SystemComponent *component, const char *name,
                            bool provides, Location where);

/* The port of that name, or NULL. */
SystemPort *roster_find_port(const SystemComponent *component, const char *name);

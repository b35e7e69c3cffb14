/* A system as its `.ini` file describes it, checked: every name is resolved, every net is loaded,
 * and every program has been found. Whether a net is a sound protocol, and whether a pair can be
 * adapted, is for adaptors/ to say.
 *
 * A System never changes once loaded. It owns all that it points to, but for the component types.
 */
#pragma once

#include "nets/lang/load.h"
#include "nets/lang/mapping.h"

typedef struct SystemComponent SystemComponent;

typedef struct {
    const SystemComponent *component;
    unsigned index;   /* Its position in its component. */
    const char *name; /* NULL for a program's plain `requires` or `provides`. */
    Location where;
    bool provides;
    const Net *net; /* NULL if it is untyped. Ports that name the same file share one net. */
} SystemPort;

struct SystemComponent {
    const char *name;
    Location where;
    unsigned index;
    unsigned count; /* Copies to start. 1 if it provides anything. */

    /* Either a built-in type, with one checked value for each of its keys, in their order, */
    const truce_component_type *type;
    truce_setting *settings;
    /* or a program: the file to execute, as an absolute path, and the words of its command. */
    char *program;
    char **argv;

    GPtrArray *ports; /* Of SystemPort. A built-in type's are in the order that it gives. */
};

typedef struct {
    const char *name;
    Location where;
    bool adapts; /* An adaptor, all of whose ports have nets; otherwise a direct connection. */
    const SystemPort *server; /* It may stand behind other joints too. */
    GPtrArray *clients;       /* Of SystemPort; at least one, and each in this joint only. */
    GPtrArray *maps;          /* Of MapLine. */
    bool serial;
} SystemJoint;

typedef struct {
    Source *source;
    char *folder; /* Absolute. Programs start in it. */
    bool seeded;  /* Whether the file gives a seed. */
    uint64_t seed;
    GPtrArray *components; /* Of SystemComponent, as written. */
    GPtrArray *joints;     /* Of SystemJoint, as written. */
    GPtrArray *nets;       /* Of Net, each once. */
    GStringChunk *texts;   /* The names and the settings' texts. */
} System;

/* What a system may name besides files and programs. */
typedef struct {
    const truce_component_type *const *types; /* Ends in NULL. */
    NetReader read;
} SystemCatalog;

/* Errors are in the SOURCE_ERROR domain. */
System *system_load(const char *path, const SystemCatalog *catalog, GError **error);

/* The same for text that is already at hand. */
System *system_parse(Source *source, const SystemCatalog *catalog, GError **error);

void system_free(System *system);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(System, system_free)

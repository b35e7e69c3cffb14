/* A system made real: a component for each copy of each section, and a mount for each joint. */
#pragma once

#include "adaptors/joint/mount.h"
#include "controller/system/system.h"

typedef struct Junction Junction;

/* A client's place at a joint. */
typedef struct {
    Junction *junction;
    const MountClient *client;
} Seat;

/* One component of the runtime, and its tag there. */
typedef struct {
    char *name;                     /* With its number, as in ball#2, if it has copies. */
    const SystemComponent *section; /* NULL for a mount, */
    Junction *junction;             /* which has this instead. */
    truce_component *component;
    GArray *seats; /* Of Seat. */
    bool serves;
    bool cut_off; /* Truce did not wait for it to come to rest. */
} Instance;

/* A joint at work. */
struct Junction {
    const SystemJoint *section;
    unsigned index;
    JointSpec *spec;
    Joint *joint; /* The mount's, once there is one. */
    Mount *mount;
    Instance *server;
    bool winding_down;
    bool halted; /* By a fault that it cannot survive. */
};

typedef struct {
    const System *system;
    Runtime *runtime;
    GPtrArray *instances; /* Of Instance: the copies of each section in order, then the mounts. */
    GPtrArray *junctions; /* Of Junction, as written. */
} Graph;

/* Checks every net and makes every joint, but starts nothing. The system must outlive the graph. */
Graph *graph_new(const System *system, const RuntimeOptions *options, GError **error);

/* Starts the components and links them. Fails if a program cannot be started. */
bool graph_start(Graph *graph, const MountObserver *observer, GError **error);

/* Kills any program that still runs. */
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* The parts of graph_new(), for one who only wants to ask. Free a spec with g_free(). */
bool graph_check_nets(const System *system, GError **error);
JointSpec *graph_joint_spec(const SystemJoint *section);

static inline Instance *instance_of(const truce_component *component)
{
    return component_identity(component).tag;
}

static inline Junction *junction_of(const Mount *mount)
{
    return instance_of(mount_component(mount))->junction;
}

/* A client in the narrow sense: it serves no one, so the run is for its sake. */
static inline bool instance_is_client(const Instance *instance)
{
    return instance->section && !instance->serves;
}

/* The client on a link, as numbered in a report, or NULL. */
static inline Instance *junction_client(const Junction *junction, int link)
{
    const MountClient *client = link < 0 ? NULL : mount_client_on(junction->mount, link);

    return client ? instance_of(client->component) : NULL;
}

#include "controller/system/graph.h"

#include "adaptors/adaptor.h"
#include "adaptors/check/protocol.h"
#include "adaptors/monitor/monitor.h"
#include "runtime/transport/program.h"

bool graph_check_nets(const System *system, GError **error)
{
    for (unsigned i = 0; i < system->nets->len; i++)
        if (!protocol_check(system->nets->pdata[i], error))
            return false;
    return true;
}

JointSpec *graph_joint_spec(const SystemJoint *section)
{
    unsigned n = section->clients->len;
    JointSpec *spec = g_malloc(sizeof *spec + n * sizeof(Net *));
    const Net **clients = (const Net **)(spec + 1);

    for (unsigned kind = 0; kind < n; kind++)
        clients[kind] = ((const SystemPort *)section->clients->pdata[kind])->net;
    *spec = (JointSpec){
        .where = section->where,
        .server = section->server->net,
        .clients = clients,
        .n_clients = n,
        .maps = section->maps,
        .serial = section->serial,
    };
    return spec;
}

static void instance_free(void *data)
{
    Instance *instance = data;

    g_array_unref(instance->seats);
    g_free(instance->name);
    g_free(instance);
}

static void junction_free(void *data)
{
    Junction *junction = data;

    if (junction->joint && !junction->mount)
        joint_free(junction->joint);
    g_free(junction->spec);
    g_free(junction);
}

static Joint *make_joint(const Junction *junction, GError **error)
{
    return (junction->section->adapts ? adaptor_new : monitor_new)(junction->spec, error);
}

static bool add_junction(Graph *graph, const SystemJoint *section, GError **error)
{
    Junction *junction = g_new(Junction, 1);

    *junction = (Junction){
        .section = section,
        .index = graph->junctions->len,
        .spec = graph_joint_spec(section),
    };
    g_ptr_array_add(graph->junctions, junction);
    junction->joint = make_joint(junction, error);
    return junction->joint != NULL;
}

Graph *graph_new(const System *system, const RuntimeOptions *options, GError **error)
{
    if (!graph_check_nets(system, error))
        return NULL;

    g_autoptr(Graph) graph = g_new(Graph, 1);
    *graph = (Graph){
        .system = system,
        .options = *options,
        .runtime = runtime_new(options),
        .instances = g_ptr_array_new_with_free_func(instance_free),
        .junctions = g_ptr_array_new_with_free_func(junction_free),
    };
    for (unsigned i = 0; i < system->joints->len; i++)
        if (!add_junction(graph, system->joints->pdata[i], error))
            return NULL;
    return g_steal_pointer(&graph);
}

void graph_free(Graph *graph)
{
    runtime_free(graph->runtime);
    g_ptr_array_unref(graph->junctions);
    g_ptr_array_unref(graph->instances);
    g_free(graph);
}

/* Takes the name. */
static Instance *add_instance(Graph *graph, char *name)
{
    Instance *instance = g_new0(Instance, 1);

    instance->graph = graph;
    instance->position = graph->instances->len;
    instance->name = name;
    instance->seats = g_array_new(false, false, sizeof(Seat));
    g_ptr_array_add(graph->instances, instance);
    return instance;
}

static truce_component *spawn_program(Graph *graph, const SystemComponent *section,
                                      Identity identity, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) argv = g_strdupv(section->argv);
    g_autofree truce_port *ports = g_new(truce_port, section->ports->len);

    for (unsigned i = 0; i < section->ports->len; i++) {
        const SystemPort *port = section->ports->pdata[i];
        ports[i] = (truce_port){.name = port->name, .provides = port->provides};
    }
    g_free(argv[0]);
    argv[0] = g_strdup(section->program);

    ProgramSpec spec = {
        .identity = identity,
        .count = section->count,
        .argv = (const char *const *)argv,
        .folder = graph->system->folder,
        .n_ports = section->ports->len,
        .ports = ports,
    };
    truce_component *component = program_spawn(graph->runtime, &spec, &failure);
    if (!component)
        location_error(error, section->where, "cannot start %s: %s", section->name,
                       failure->message);
    return component;
}

static truce_component *spawn(Instance *instance, unsigned index, GError **error)
{
    const SystemComponent *section = instance->section;
    Identity identity = {.name = section->name, .index = index, .tag = instance};

    if (section->program)
        return spawn_program(instance->graph, section, identity, error);
    return runtime_spawn(instance->graph->runtime, section->type, section->settings, identity);
}

static bool start_copy(Graph *graph, const SystemComponent *section, unsigned index, GError **error)
{
    char *name = section->count > 1 ? g_strdup_printf("%s#%u", section->name, index + 1)
                                    : g_strdup(section->name);
    Instance *instance = add_instance(graph, name);

    instance->section = section;
    for (unsigned i = 0; i < section->ports->len; i++)
        instance->serves |= ((const SystemPort *)section->ports->pdata[i])->provides;
    instance->component = spawn(instance, index, error);
    return instance->component != NULL;
}

static const truce_protocol *port_protocol(const SystemPort *port)
{
    return port->net ? &port->net->protocol : NULL;
}

static Endpoint server_end(const Junction *junction)
{
    return (Endpoint){junction->server->component, junction->section->server->index};
}

static void mount_joint_of(const Graph *graph, Junction *junction)
{
    MountSpec spec = {
        .identity = {.name = junction->section->name, .tag = junction->host},
        .joint = junction->joint,
        .server = server_end(junction),
        .protocol = port_protocol(junction->section->server),
        .observer = graph->observer,
    };

    junction->mount = mount_spawn(graph->runtime, &spec);
    junction->host->component = mount_component(junction->mount);
    junction->winding_down = junction->halted = false;
}

static void take_seat(const Instance *instance, Seat *seat)
{
    const SystemPort *port = seat->junction->section->clients->pdata[seat->kind];
    Endpoint end = {instance->component, port->index};

    seat->client = mount_add_client(seat->junction->mount, end, seat->kind, port_protocol(port));
}

/* `first` has, for each section, the position of its first copy among the instances. */
static void start_junction(Graph *graph, Junction *junction, const unsigned *first)
{
    const SystemJoint *section = junction->section;

    junction->host = add_instance(graph, g_strdup(section->name));
    junction->host->junction = junction;
    junction->server = graph->instances->pdata[first[section->server->component->index]];
    mount_joint_of(graph, junction);

    for (unsigned kind = 0; kind < section->clients->len; kind++) {
        const SystemPort *port = section->clients->pdata[kind];
        for (unsigned copy = 0; copy < port->component->count; copy++) {
            Instance *instance = graph->instances->pdata[first[port->component->index] + copy];
            Seat seat = {junction, kind};
            take_seat(instance, &seat);
            g_array_append_val(instance->seats, seat);
        }
    }
}

bool graph_start(Graph *graph, const MountObserver *observer, GError **error)
{
    const GPtrArray *sections = graph->system->components;
    g_autofree unsigned *first = g_new0(unsigned, sections->len);

    graph->observer = *observer;
    for (unsigned i = 0; i < sections->len; i++) {
        const SystemComponent *section = sections->pdata[i];
        first[i] = graph->instances->len;
        for (unsigned copy = 0; copy < section->count; copy++)
            if (!start_copy(graph, section, copy, error))
                return false;
    }
    for (unsigned i = 0; i < graph->junctions->len; i++)
        start_junction(graph, graph->junctions->pdata[i], first);
    return true;
}

/* Further lives */

static void renew(const Graph *graph, Junction *junction)
{
    junction->joint = make_joint(junction, NULL);
    g_assert(junction->joint); /* The same spec has made one before. */
    mount_joint_of(graph, junction);
}

bool graph_restart(Instance *instance, GError **error)
{
    bool was_lost = instance->lost;

    /* First, since it can be lost again as it is created. */
    instance->lost = false;
    truce_component *fresh = spawn(instance, component_identity(instance->component).index, error);
    if (!fresh) {
        instance->lost = was_lost;
        return false;
    }
    instance->past = instance_score(instance);
    instance->restarts++;
    instance->component = fresh;
    instance->cut_off = instance->erred = instance->orphaned = false;
    for (unsigned i = 0; i < instance->seats->len; i++) {
        Seat *seat = instance_seat(instance, i);
        if (seat->junction->halted)
            renew(instance->graph, seat->junction);
        take_seat(instance, seat);
    }
    return true;
}

Score instance_score(const Instance *instance)
{
    Score score = instance->past;

    for (unsigned i = 0; i < instance->seats->len; i++) {
        const MountClient *client = instance_seat(instance, i)->client;
        /* Every joint of a client hears the same checkpoints. */
        score.checkpoints += i == 0 ? client->checkpoints : 0;
        score.reward += i == 0 ? client->reward : 0;
        score.refusals += client->refusals;
        score.waited += client->waited;
    }
    return score;
}

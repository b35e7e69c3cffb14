#include "controller/system/junction.h"

bool junction_has_clients(const Junction *junction)
{
    return !mount_is_empty(junction->mount) && instance_is_running(junction->host);
}

bool junction_can_seat(const Junction *junction)
{
    return !junction->server->lost && !(junction->halted && instance_is_running(junction->host));
}

bool junction_any_has_clients(const Graph *graph, const Instance *server)
{
    for (unsigned i = 0; i < graph->junctions->len; i++) {
        const Junction *junction = graph->junctions->pdata[i];
        if ((!server || junction->server == server) && junction_has_clients(junction))
            return true;
    }
    return false;
}

bool junction_any_wants(const Graph *graph, const Instance *server)
{
    for (unsigned i = 0; i < graph->junctions->len; i++) {
        const Junction *junction = graph->junctions->pdata[i];
        if (junction->server == server &&
            (junction->n_expected || (!junction->halted && junction_has_clients(junction))))
            return true;
    }
    return false;
}

/* Whether one of the joint's clients is a server that still needs its link for its own clients. */
static bool is_needed(const Graph *graph, const Junction *junction)
{
    for (unsigned i = 0; i < graph->junctions->len; i++) {
        const Junction *front = graph->junctions->pdata[i];
        const GArray *seats = front->server->seats;
        for (unsigned s = 0; s < seats->len; s++)
            if (g_array_index(seats, Seat, s).junction == junction && junction_has_clients(front))
                return true;
    }
    return false;
}

bool junction_wind_down_all(const Graph *graph, bool even_if_needed)
{
    bool under_way = false;

    for (unsigned i = 0; i < graph->junctions->len; i++) {
        Junction *junction = graph->junctions->pdata[i];
        if (!junction->winding_down && (even_if_needed || !is_needed(graph, junction))) {
            junction->winding_down = true;
            mount_wind_down(junction->mount);
        }
        under_way |= junction->winding_down && junction_has_clients(junction);
    }
    return under_way;
}

void junction_close_if_deserted(Junction *junction)
{
    if (!junction->winding_down && mount_is_empty(junction->mount) &&
        (junction->halted || !junction->n_expected)) {
        junction->winding_down = true;
        mount_wind_down(junction->mount);
    }
}

void junction_cut_off(Instance *instance)
{
    for (unsigned i = 0; i < instance->seats->len; i++) {
        const Seat *seat = &g_array_index(instance->seats, Seat, i);
        if (!seat->client->gone)
            mount_cut_off(seat->junction->mount, seat->client);
    }
    instance->cut_off |= instance_is_running(instance);
    runtime_stop(instance->component);
}

void junction_cut_off_clients(const Junction *junction)
{
    for (unsigned i = 0; i < mount_n_clients(junction->mount); i++) {
        const MountClient *client = mount_client(junction->mount, i);
        if (!client->gone)
            junction_cut_off(instance_of(client->component));
    }
}

void junction_halt(Junction *junction)
{
    junction->halted = true;
    junction_cut_off_clients(junction);
    junction_close_if_deserted(junction);
}

void junction_orphan_clients(const Junction *junction)
{
    for (unsigned i = 0; i < mount_n_clients(junction->mount); i++) {
        const MountClient *client = mount_client(junction->mount, i);
        instance_of(client->component)->orphaned |=
            component_outcome(client->component) == OUTCOME_RUNNING;
    }
}

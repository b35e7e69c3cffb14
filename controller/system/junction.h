/* The steps by which a run brings its joints to an end. When to take them is for the run to say. */
#pragma once

#include "controller/system/graph.h"

bool junction_has_clients(const Junction *junction);

/* Whether a newcomer can be given a link now, if need be at a fresh joint. */
bool junction_can_seat(const Junction *junction);

/* Whether a joint has clients. With a server, only the joints in front of it count. */
bool junction_any_has_clients(const Graph *graph, const Instance *server);

/* Whether a joint in front of the server has clients, or some that may come back. */
bool junction_any_wants(const Graph *graph, const Instance *server);

/* Returns whether any joint is on its way to being empty. */
bool junction_wind_down_all(const Graph *graph, bool even_if_needed);

/* An empty joint stays for the clients that may come back, unless they will need a fresh one. */
void junction_close_if_deserted(Junction *junction);

/* From every joint that it is a client of. It is then asked to stop. */
void junction_cut_off(Instance *instance);

void junction_cut_off_clients(const Junction *junction);

/* Cuts its clients off. It ends when they are cleaned up after. */
void junction_halt(Junction *junction);

/* Marks those that still run as having lost their server. */
void junction_orphan_clients(const Junction *junction);

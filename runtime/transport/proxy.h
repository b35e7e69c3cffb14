/* A proxy stands in, on a component's links, for something outside that speaks JSON lines. It finds
 * the link that a line belongs to, and the address that a message must carry. */
#pragma once

#include "runtime/transport/line.h"

typedef struct Proxy Proxy;

/* It copies the ports. */
Proxy *proxy_new(truce_component *component, const truce_port *ports, unsigned n_ports);
void proxy_free(Proxy *proxy);

/* Whether none of its ports provides. */
bool proxy_is_client(const Proxy *proxy);
bool proxy_has_links(const Proxy *proxy);

void proxy_attach(Proxy *proxy, truce_link *link);
void proxy_detach(Proxy *proxy, const truce_link *link);

LineAddress proxy_address(const Proxy *proxy, const truce_link *link);

/* Does what a parsed line says, or sets its fault. One for a link that has closed is dropped. */
bool proxy_obey(Proxy *proxy, Line *line);

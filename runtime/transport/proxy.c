#include "runtime/transport/proxy.h"

#include "runtime/core/link.h"

typedef struct {
    char *name;
    bool provides;
    bool connected; /* It requires, and has or has had its link. */
    truce_link *link;
} Port;

struct Proxy {
    Component *component;
    GHashTable *provided; /* The open links of its providing ports, by number. */
    bool has_providing, has_requiring;
    unsigned n_ports;
    Port ports[];
};

Proxy *proxy_new(Component *component, const truce_port *ports, unsigned n_ports)
{
    Proxy *proxy = g_malloc0(sizeof *proxy + n_ports * sizeof *proxy->ports);

    proxy->component = component;
    proxy->provided = g_hash_table_new(g_int64_hash, g_int64_equal);
    proxy->n_ports = n_ports;
    for (unsigned i = 0; i < n_ports; i++) {
        proxy->ports[i] = (Port){.name = g_strdup(ports[i].name), .provides = ports[i].provides};
        proxy->has_providing |= ports[i].provides;
        proxy->has_requiring |= !ports[i].provides;
    }
    return proxy;
}

void proxy_free(Proxy *proxy)
{
    for (unsigned i = 0; i < proxy->n_ports; i++)
        g_free(proxy->ports[i].name);
    g_hash_table_unref(proxy->provided);
    g_free(proxy);
}

bool proxy_is_client(const Proxy *proxy)
{
    return !proxy->has_providing;
}

bool proxy_has_links(const Proxy *proxy)
{
    for (unsigned i = 0; i < proxy->n_ports; i++)
        if (proxy->ports[i].link)
            return true;
    return g_hash_table_size(proxy->provided) > 0;
}

void proxy_attach(Proxy *proxy, truce_link *link)
{
    g_assert(link->port < proxy->n_ports);
    Port *port = &proxy->ports[link->port];

    g_assert(port->provides == link->provides && !port->link);
    if (link->provides) {
        g_hash_table_insert(proxy->provided, &link_pair(link)->number, link);
    } else {
        port->connected = true;
        port->link = link;
    }
}

void proxy_detach(Proxy *proxy, const truce_link *link)
{
    if (link->provides)
        g_hash_table_remove(proxy->provided, &link_pair(link)->number);
    else
        proxy->ports[link->port].link = NULL;
}

LineAddress proxy_address(const Proxy *proxy, const truce_link *link)
{
    return (LineAddress){
        .port = proxy->n_ports > 1 ? proxy->ports[link->port].name : NULL,
        .link = link->provides ? (int64_t)link_pair(link)->number : LINE_NO_LINK,
    };
}

/* Finding a line's link. These set `link` to NULL for one that has closed. */

static bool refuse_port(Line *line, const char *name)
{
    return line_refuse(line, (Fault){.kind = FAULT_UNKNOWN_PORT, .text = name ? name : ""});
}

static bool refuse_for_want_of(Line *line, const char *key)
{
    return line_refuse(line, (Fault){.kind = FAULT_MISSING_KEY, .text = key});
}

static bool find_by_number(Proxy *proxy, Line *line, const Port *port, truce_link **link)
{
    int64_t number = line->address.link;

    if ((uint64_t)number >= proxy->component->n_provided)
        return line_refuse(line, (Fault){.kind = FAULT_UNKNOWN_LINK, .number = number});
    *link = g_hash_table_lookup(proxy->provided, &number);
    if (*link && port && port != &proxy->ports[(*link)->port])
        return refuse_port(line, port->name);
    return true;
}

static bool find_by_port(Proxy *proxy, Line *line, const Port *port, truce_link **link)
{
    if (!port && proxy->n_ports == 1)
        port = &proxy->ports[0];
    if (!port)
        return refuse_for_want_of(line,
                                  proxy->has_providing && !proxy->has_requiring ? "link" : "port");
    if (port->provides)
        return refuse_for_want_of(line, "link");
    *link = port->link;
    return port->connected || refuse_port(line, port->name);
}

static bool find_link(Proxy *proxy, Line *line, truce_link **link)
{
    const char *name = line->address.port;
    const Port *port = NULL;

    for (unsigned i = 0; name && i < proxy->n_ports; i++)
        if (!g_strcmp0(proxy->ports[i].name, name))
            port = &proxy->ports[i];
    if (name && !port)
        return refuse_port(line, name);
    if (line->address.link == LINE_NO_LINK)
        return find_by_port(proxy, line, port, link);
    return find_by_number(proxy, line, port, link);
}

bool proxy_obey(Proxy *proxy, Line *line)
{
    truce_link *link = NULL;

    if (line->checkpoint) {
        truce_checkpoint(proxy->component, line->checkpoint, line->reward);
        return true;
    }
    if (!find_link(proxy, line, &link))
        return false;
    if (!link || link->closed)
        return true;
    if (!line_bind(line, link->protocol, link->provides))
        return false;
    truce_send(link, line->signature, line->args);
    return true;
}

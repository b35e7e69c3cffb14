#include "runtime/transport/address.h"

#include <arpa/inet.h>
#include <string.h>

static G_GNUC_PRINTF(2, 3) bool refuse(GError **error, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_INVAL, format, args));
    va_end(args);
    return false;
}

static bool parse_path(Address *address, const char *text, const char *folder, GError **error)
{
    g_autofree char *path =
        g_path_is_absolute(text) ? g_strdup(text) : g_build_filename(folder, text, NULL);
    size_t room = sizeof address->local.sun_path;

    if (!*text)
        return refuse(error, "expected the path of a socket after 'unix:'");
    *address = (Address){.local.sun_family = AF_UNIX, .length = sizeof address->local};
    return g_strlcpy(address->local.sun_path, path, room) < room ||
           refuse(error, "the path of a socket has at most %zu bytes, and this has %zu: %s",
                  room - 1, strlen(path), path);
}

static bool parse_loopback(Address *address, const char *host, uint16_t port)
{
    struct sockaddr_in ip4 = {.sin_family = AF_INET, .sin_port = htons(port)};
    struct sockaddr_in6 ip6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)};

    if (!g_ascii_strcasecmp(host, "localhost"))
        host = "127.0.0.1";
    if (inet_pton(AF_INET, host, &ip4.sin_addr) == 1) {
        *address = (Address){.ip4 = ip4, .length = sizeof ip4};
        return ntohl(ip4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    if (inet_pton(AF_INET6, host, &ip6.sin6_addr) != 1)
        return false;
    *address = (Address){.ip6 = ip6, .length = sizeof ip6};
    return IN6_IS_ADDR_LOOPBACK(&ip6.sin6_addr);
}

static bool parse_host_and_port(Address *address, const char *text, GError **error)
{
    const char *colon = strrchr(text, ':');
    guint64 port = 0;

    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, UINT16_MAX, &port, NULL))
        return refuse(error, "expected tcp:HOST:PORT, with a port from 1 to %d", UINT16_MAX);

    size_t brackets = *text == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(text + brackets, (size_t)(colon - text) - 2 * brackets);
    return parse_loopback(address, host, (uint16_t)port) ||
           refuse(error,
                  "'%s' is not a loopback address, and TCP has no authentication; write "
                  "127.0.0.1, [::1] or localhost",
                  host);
}

bool address_parse(Address *address, const char *text, const char *folder, GError **error)
{
    if (!g_ascii_strncasecmp(text, "unix:", strlen("unix:")))
        return parse_path(address, text + strlen("unix:"), folder, error);
    if (!g_ascii_strncasecmp(text, "tcp:", strlen("tcp:")))
        return parse_host_and_port(address, text + strlen("tcp:"), error);
    return refuse(error, "an address is unix:PATH or tcp:HOST:PORT, not '%s'", text);
}

int address_socket(const Address *address)
{
    return socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* Where a socket is: `unix:PATH`, or `tcp:HOST:PORT` on this machine. */
#pragma once

#include <glib.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/un.h>

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in ip4;
        struct sockaddr_in6 ip6;
    };
    socklen_t length;
} Address;

/* A relative path starts from `folder`. No name is looked up. Fails in G_FILE_ERROR. */
bool address_parse(Address *address, const char *text, const char *folder, GError **error);

/* A stream socket of its family that never blocks, or -1 with errno set. */
int address_socket(const Address *address);

static inline bool address_is_path(const Address *address)
{
    return address->any.sa_family == AF_UNIX;
}

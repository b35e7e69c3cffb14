/* Tests as dialogues. They need a `Fixture *fixture` in scope. */
#pragma once

#include "tests/test.h"

#include "adaptors/adaptor.h"
#include "tests/adaptors/fixture.h"

#define NETS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define client_says(link, text) fixture_say(fixture, link, SIDE_CLIENT, text)
#define server_says(link, text) fixture_say(fixture, link, SIDE_SERVER, text)

/* All that a side has been sent since it last heard anything. */
#define side_hears(link, side, text)                                                               \
    do {                                                                                           \
        g_autofree char *heard = fixture_heard(fixture, link, side);                               \
        assert_string_equal(heard, text);                                                          \
    } while (0)
#define client_hears(link, text) side_hears(link, SIDE_CLIENT, text)
#define server_hears(link, text) side_hears(link, SIDE_SERVER, text)

#define client_gets(link, question, answer)                                                        \
    do {                                                                                           \
        client_says(link, question);                                                               \
        client_hears(link, answer);                                                                \
    } while (0)

#define server_answers(link, question, answer)                                                     \
    do {                                                                                           \
        server_hears(link, question);                                                              \
        server_says(link, answer);                                                                 \
    } while (0)

enum {
    A_WHILE = 10000
}; /* Microseconds: longer than a client that can be refused is kept waiting. */

static inline Report script_describe_wait(Fixture *fixture, int link)
{
    Report report;

    fixture->joint->ops->describe_wait(fixture->joint, link, &report);
    return report;
}

/* Makes the adaptor, with links for clients of each kind in turn. */
static inline Fixture *script_start(Fixture *fixture, int n_links)
{
    g_autoptr(GError) error = NULL;
    Joint *adaptor = adaptor_new(&fixture->spec, &error);

    if (!adaptor)
        fail_msg("%s", error->message);
    fixture_start(fixture, adaptor);
    for (int link = 0; link < n_links; link++)
        fixture_open(fixture, (unsigned)link % fixture->spec.n_clients);
    return fixture;
}

static inline Fixture *script_new(const char *server, const char *const *clients, int n_links)
{
    return script_start(fixture_new(1, server, clients), n_links);
}

/* Programs for tests, written in sh. A script spells JSON with ' for ", and has `say LINE`, and
 * `expect LINE`, which exits with 90 unless that is the next line of its input. */
#pragma once

#include "runtime/transport/program.h"
#include "tests/runtime/probe.h"

#define PING_LINE "{'msg': 'Ping', 'args': {'n': 1}}"

/* For a limit that a test is to reach. The others are left long, so that load cannot trip them. */
enum { SHELL_BRIEF = 1000 };

/* `spec` needs only its ports. The component is named "sh", unless the spec names it. */
truce_component *shell_spawn(Bench *bench, ProgramSpec spec, const char *script);

typedef struct {
    truce_component *program;
    Probe *probe;
    truce_link *link; /* The client's end. */
} Duo;

/* A program with one port, linked by the sample protocol to a probe that echoes. */
Duo shell_client(Bench *bench, ProgramSpec spec, const char *script);
Duo shell_server(Bench *bench, ProgramSpec spec, const char *script);

/* Runs until nothing more can happen, and checks how the program ended. */
void shell_run(Bench *bench, truce_component *program, Outcome outcome);

void shell_await(Bench *bench, const Probe *probe, unsigned n_messages);

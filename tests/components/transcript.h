/* The last messages of a run, to show when it has gone wrong. */
#pragma once

#include "adaptors/joint/report.h"

/* Freed with g_free(). */
typedef struct Transcript Transcript;

Transcript *transcript_new(void);

/* `signature` is NULL when that side of the link closes. `who` is kept, not copied. */
void transcript_add(Transcript *transcript, int64_t time, const char *who, Side side,
                    const truce_signature *signature, const truce_value *args);

void transcript_print(const Transcript *transcript, GString *out);

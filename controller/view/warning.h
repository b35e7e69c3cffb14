/* What the watchdog and the supervisor have to say, in words. Each function appends a headline to
 * `out`, then any detail on indented lines, with no last newline. */
#pragma once

#include "controller/system/notice.h"

void warning_overdue(GString *out, const Instance *instance, const Event *event);

/* For a notice that is a warning. */
/* For EVENT_HINDERED. */
void warning_hindered(GString *out, const Instance *instance, const Event *event);

void warning_notice(GString *out, const Notice *notice);

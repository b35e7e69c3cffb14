/* Growing an array on a hot path, where a call into GArray for each element would show. */
#pragma once

#include <glib.h>

/* Makes `array`, which has `room` elements, hold at least `wanted`. It is never left NULL. */
#define room_ensure(array, room, wanted)                                                           \
    do {                                                                                           \
        if (G_UNLIKELY((wanted) >= (room))) {                                                      \
            (room) = 2 * (wanted) + 4;                                                             \
            (array) = g_realloc_n((array), (room), sizeof *(array));                               \
        }                                                                                          \
    } while (0)

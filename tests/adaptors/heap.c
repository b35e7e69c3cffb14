#include "tests/adaptors/heap.h"

#include <malloc.h>
#include <stdlib.h>

static uint64_t allocations;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

/* The sanitizer has the allocator, and calls this if it is there. */
__attribute__((visibility("default"))) void __sanitizer_malloc_hook(const void *block, size_t size);
size_t __sanitizer_get_current_allocated_bytes(void);

void __sanitizer_malloc_hook(const void *block, size_t size)
{
    allocations += block || size;
}

Heap heap_look(void)
{
    return (Heap){allocations, __sanitizer_get_current_allocated_bytes()};
}

#else

#pragma GCC visibility push(default)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

void *malloc(size_t size)
{
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    allocations++;
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    allocations++;
    return __libc_realloc(ptr, size);
}

#pragma GCC visibility pop

Heap heap_look(void)
{
    struct mallinfo2 info = mallinfo2();

    return (Heap){allocations, info.uordblks + info.hblkhd};
}

#endif

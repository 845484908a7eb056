/* Where the calling thread's stack is. */
#pragma once

#include <pthread.h>
#include <stdint.h>

typedef struct {
    uintptr_t low, high;
} HdStackBounds;

/* Empty if the C library cannot tell. For the first thread it reads a file in /proc. */
static inline HdStackBounds thread_stack(void)
{
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    return (HdStackBounds){(uintptr_t)low, (uintptr_t)low + size};
}

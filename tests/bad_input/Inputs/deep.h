/* Deeply nested source, and a thread whose stack is far too small to parse it. */
#pragma once

#include <pthread.h>
#include <string.h>

static inline const char *deep_kernel(const char *head, int depth)
{
    static char text[1 << 14];
    char *end = stpcpy(stpcpy(text, head), "{ *p = ");
    for (int i = 0; i < depth; i++)
        end = stpcpy(end, "(");
    end = stpcpy(end, "1");
    for (int i = 0; i < depth; i++)
        end = stpcpy(end, ")");
    stpcpy(end, "; }");
    return text;
}

static inline int run_on_small_stack(void *(*task)(void *))
{
    pthread_attr_t attributes;
    pthread_t thread;
    return pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, 128 << 10) ||
           pthread_create(&thread, &attributes, task, NULL) || pthread_join(thread, NULL);
}

#include "runtime/images.h"

#include <pthread.h>

static struct {
    pthread_mutex_t lock;
    HdImage **items;
    size_t count, capacity;
} images = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock(void)
{
    pthread_mutex_lock(&images.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&images.lock);
}

/* A child takes the lock when it exits. */
__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(lock, unlock, unlock);
}

void __heddle_register_image(HdImage *image)
{
    if (image->__abi_version != __HEDDLE_ABI_VERSION || image->__ir_begin == image->__ir_end)
        return;
    lock();
    images.items = runtime_grow(images.items, images.count, &images.capacity, sizeof image);
    images.items[images.count++] = image;
    unlock();
}

void __heddle_unregister_image(HdImage *image)
{
    lock();
    for (size_t i = 0; i < images.count; i++)
        if (images.items[i] == image)
            images.items[i] = images.items[--images.count];
    unlock();
}

void images_for_each(void (*visit)(HdImage *, void *context), void *context)
{
    lock();
    for (size_t i = 0; i < images.count; i++)
        visit(images.items[i], context);
    unlock();
}

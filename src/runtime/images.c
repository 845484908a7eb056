#include "runtime/images.h"

#include <pthread.h>

static struct {
    pthread_mutex_t lock;
    HdImage **items;
    size_t count, capacity;
} images = {.lock = PTHREAD_MUTEX_INITIALIZER};

void __heddle_register_image(HdImage *image)
{
    if (image->__abi_version != __HEDDLE_ABI_VERSION || image->__ir_begin == image->__ir_end)
        return;
    pthread_mutex_lock(&images.lock);
    images.items = runtime_grow(images.items, images.count, &images.capacity, sizeof image);
    images.items[images.count++] = image;
    pthread_mutex_unlock(&images.lock);
}

void __heddle_unregister_image(HdImage *image)
{
    pthread_mutex_lock(&images.lock);
    for (size_t i = 0; i < images.count; i++)
        if (images.items[i] == image)
            images.items[i] = images.items[--images.count];
    pthread_mutex_unlock(&images.lock);
}

void images_for_each(void (*visit)(HdImage *, void *context), void *context)
{
    pthread_mutex_lock(&images.lock);
    for (size_t i = 0; i < images.count; i++)
        visit(images.items[i], context);
    pthread_mutex_unlock(&images.lock);
}

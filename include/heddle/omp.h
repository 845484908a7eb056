/* The host compiler's <omp.h>, and the device routines and constants that older ones lack. */
#ifndef __HEDDLE_OMP_H
#define __HEDDLE_OMP_H

#pragma GCC system_header
/* From OpenMP 5.0 on, clang's header defines omp_is_initial_device as variants for its own devices.
 */
#pragma push_macro("_OPENMP")
#undef _OPENMP
#define _OPENMP 201511
#include_next <omp.h>
#pragma pop_macro("_OPENMP")

#ifndef omp_initial_device
#define omp_initial_device (-1)
#endif
#ifndef omp_invalid_device
#define omp_invalid_device (-4)
#endif

#ifndef __cplusplus
extern int omp_get_device_num(void);
extern void *omp_get_mapped_ptr(const void *, int);
extern int omp_target_is_accessible(const void *, __SIZE_TYPE__, int);

/* These wait for their dependences, which only the host's OpenMP runtime can, and then copy. */
#define omp_target_memcpy_async __heddle_memcpy_async
#define omp_target_memcpy_rect_async __heddle_memcpy_rect_async

static __inline__ void __heddle_wait_for(int __count, omp_depend_t *__objects)
{
    for (; __count > 0; __count--, __objects++) {
#pragma omp taskwait depend(depobj : *__objects)
    }
}

static __inline__ int __heddle_memcpy_async(void *__to, const void *__from, __SIZE_TYPE__ __size,
                                            __SIZE_TYPE__ __to_offset, __SIZE_TYPE__ __from_offset,
                                            int __to_device, int __from_device, int __count,
                                            omp_depend_t *__objects)
{
    __heddle_wait_for(__count, __objects);
    return omp_target_memcpy(__to, __from, __size, __to_offset, __from_offset, __to_device,
                             __from_device);
}

static __inline__ int
__heddle_memcpy_rect_async(void *__to, const void *__from, __SIZE_TYPE__ __element_size, int __rank,
                           const __SIZE_TYPE__ *__volume, const __SIZE_TYPE__ *__to_offsets,
                           const __SIZE_TYPE__ *__from_offsets, const __SIZE_TYPE__ *__to_shape,
                           const __SIZE_TYPE__ *__from_shape, int __to_device, int __from_device,
                           int __count, omp_depend_t *__objects)
{
    __heddle_wait_for(__count, __objects);
    return omp_target_memcpy_rect(__to, __from, __element_size, __rank, __volume, __to_offsets,
                                  __from_offsets, __to_shape, __from_shape, __to_device,
                                  __from_device);
}
#endif

#endif

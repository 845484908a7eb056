/* The host compiler's OpenMP runtime, which keeps the control variables.
 *
 * The references are weak: the program links whichever runtime its compiler has, or none if it uses
 * none, and then each of these is NULL. */
#pragma once

__attribute__((weak)) int omp_get_proc_bind(void);
__attribute__((weak)) int omp_get_num_places(void);
__attribute__((weak)) int omp_get_place_num_procs(int place);
__attribute__((weak)) void omp_get_place_proc_ids(int place, int *processors);
__attribute__((weak)) int omp_pause_resource_all(int kind);

/* Not weak. Until the program or OMP_DEFAULT_DEVICE chooses one, it is the rank's. */
int host_openmp_default_device(void);
void host_openmp_set_default_device(int number);

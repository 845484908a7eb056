/* This process's place in a job that mpirun, srun or the like has started. The launcher says so in
 * the environment, so no MPI library is called, and it is known before MPI_Init. */
#pragma once

#include <stddef.h>

/* Its number among the job's processes on this machine; 0 outside a job. */
int rank_local(void);

/* Its even share of the processors that the job has on this machine, at least 1. INT_MAX if it is
 * not known to share them. */
int rank_share_of_processors(void);

/* Its even share of the machine's memory, in bytes. */
size_t rank_share_of_memory(void);

/* The file that this rank writes in place of `path`, for free(). Rank 0 keeps "a.json", and rank 3
 * gets "a.3.json". */
char *rank_own_path(const char *path);

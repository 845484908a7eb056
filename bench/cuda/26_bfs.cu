// One level of a breadth-first search: the frontier's unseen neighbours join a queue.
extern "C" __global__ void bfs(int *levels, int *queue, int *queued, const int *frontier, int count,
                               const int *starts, const int *neighbours, int level)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int vertex = frontier[i], end = starts[vertex + 1];
    for (int edge = starts[vertex]; edge < end; edge++) {
        int other = neighbours[edge];
        if (levels[other] < 0 && atomicCAS(&levels[other], -1, level) == -1)
            queue[atomicAdd(queued, 1)] = other;
    }
}

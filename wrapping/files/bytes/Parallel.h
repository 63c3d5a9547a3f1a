#ifndef cudafilters_Parallel_h
#define cudafilters_Parallel_h

#include <cstddef>
#include <functional>

/** Parallel loops for reading and writing files. They use std::async, because ITK 5.4's multi-threaders would hide a
 * damaged file or a full disk: the pool's ParallelizeArray drops a worker's exception, and the platform's loses its
 * message. Both also crash when the system refuses another thread, where these loops go on with fewer. */
namespace cudafilters::files
{
/** ITK's default number of threads, but no more than the cores that this process may use. */
std::size_t
ThreadCount();

/** Starts the indices in their order. After an exception it starts no more, and throws that of the lowest index. */
void
ForEachInParallel(std::size_t count, const std::function<void(std::size_t)> & work);

/** As ForEachInParallel, but `work` returns a function. Those functions run one at a time, in the indices' order. */
void
ForEachInOrder(std::size_t count, const std::function<std::function<void()>(std::size_t)> & work);
} // namespace cudafilters::files

#endif

#ifndef cudafilters_Parallel_h
#define cudafilters_Parallel_h

#include <cstddef>
#include <functional>

namespace cudafilters::files
{
/** As many as ITK's filters use. */
std::size_t
ThreadCount();

/** Starts the indices in their order. After an exception it starts no more, and throws that of the lowest index. */
void
ForEachInParallel(std::size_t count, const std::function<void(std::size_t)> & work);

/** The same, but `work` returns a last step, and those run one by one in the order of their indices. */
void
ForEachInOrder(std::size_t count, const std::function<std::function<void()>(std::size_t)> & work);
} // namespace cudafilters::files

#endif

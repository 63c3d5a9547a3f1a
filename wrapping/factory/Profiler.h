#ifndef cudafilters_Profiler_h
#define cudafilters_Profiler_h

/** How the profiler, which `exec --profile` preloads, hands each run of a filter to the plug-in. */
namespace cudafilters::profiler
{
/** An UpdateOutputData of ITK, with its `this`. */
using Update = void (*)(void * filter, void * output);

/** Must call `update`. */
using Watcher = void (*)(Update update, void * filter, void * output);

/** The symbol of the profiler's Watcher, which is null until the plug-in sets it. */
constexpr const char * WatcherSymbol = "cudafiltersWatcher";

/** The plug-in's Watcher. It adds a row to the profile. */
void
Watch(Update update, void * filter, void * output);
} // namespace cudafilters::profiler

#endif

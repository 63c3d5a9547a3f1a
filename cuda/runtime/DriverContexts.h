#ifndef cudafilters_DriverContexts_h
#define cudafilters_DriverContexts_h

/** Saves and restores the caller's context, in this process and through the driver API. The runtime API could restore
 * the caller's card only by creating a context on it, which takes device memory. */
namespace cudafilters::internal
{
/** Makes the card current, and returns the context that was current before. Throws GpuUnavailable. */
void *
EnterCard(int card);

void
RestoreContext(void * context);

unsigned long long
IdOfCurrentContext();

/** Waits for the current context, for each card's primary one, and for `other`, which may be null. */
void
FinishAllContexts(void * other);
} // namespace cudafilters::internal

#endif

#ifndef cudafilters_emulator_Faults_h
#define cudafilters_emulator_Faults_h

/** How tests make the emulated device misbehave, and what they can see of it. It has two cards. */
struct EmulatedFaults
{
  /** Allocations, registrations, copies and launches that still succeed before one fails; negative for no failure. */
  long callsUntilFailure = -1;

  /** Whether that failure sets `isBroken`, with which all further work fails, as after a kernel's fault. */
  bool failureIsSticky = false;
  bool isBroken = false;

  /** Device memory that other programs leave free. */
  unsigned long freeBytes = 4UL << 30;

  bool refusesPinning = false;

  /** These are read when CUDA starts. */
  int  driverVersion = 13000;
  bool hasKernelsForCard = true;
  bool hasRoomForContext = true;

  unsigned long pinnedBytes = 0;
  unsigned int  mostBlocksInALaunch = 0;

  /** A bit for each card that has had a context. */
  unsigned int usedCards = 0;
};

/** Weak: their addresses are null when the real device is loaded. */
extern "C" __attribute__((weak)) EmulatedFaults emulatedFaults;

/** The calling thread's card, or -1. */
extern "C" __attribute__((weak)) int *
EmulatedCurrentCard();

/** A program's own copy to the calling thread's card, in a busy stream. As on a card, pinned memory is read only when
 * someone waits for all of that card's work. */
extern "C" __attribute__((weak)) void
EnqueueEmulatedCopy(void * to, const void * from, unsigned long bytes);

/** As cudaDeviceReset: all memory, streams and registrations are gone. */
extern "C" __attribute__((weak)) void
ResetEmulatedCard();

#endif

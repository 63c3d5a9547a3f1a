#ifndef cudafilters_emulator_Faults_h
#define cudafilters_emulator_Faults_h

/** How tests make the emulated device misbehave. */
struct EmulatedFaults
{
  /** Allocations, registrations, copies and launches that still succeed before one fails; negative for no failure. */
  long callsUntilFailure = -1;

  /** Device memory that other programs leave free. */
  unsigned long freeBytes = 4UL << 30;
};

/** Weak: its address is null when the real device is loaded. */
extern "C" __attribute__((weak)) EmulatedFaults emulatedFaults;

#endif

#ifndef cudafilters_Card_h
#define cudafilters_Card_h

#include "cuda/runtime/Device.h"

#include <array>
#include <optional>

namespace cudafilters::internal
{
/** The variables that decide which card a number stands for. */
using CardNumbering = std::array<std::optional<std::string>, 2>;

CardNumbering
ReadCardNumbering();

/** The outcome of one start. Never destroyed: callers keep references, and filters may run while the process exits. */
struct Card
{
  DeviceInfo   info;
  DeviceLimits limits{};

  /** Whether a later start may succeed where this one failed, as when other programs filled the card. */
  bool mayRecover = false;

  /** Used only with a CardProcess. CUDA's own context ids stay below these. */
  unsigned long long contextId = 0;
  CardNumbering      numbering{};
};

/** Fills in the card of the number that `card.info` gives, and makes a context on it. Throws GpuUnavailable. */
void
InspectCard(Card & card);

/** For a CardProcess to run ahead: the slow parts of InspectCard. The message is the card's number. */
void
LoadDriver(void * message);

void
MakeContext(void * message);
} // namespace cudafilters::internal

#endif

#ifndef cudafilters_Rounds_cuh
#define cudafilters_Rounds_cuh

#include "cuda/device/Scan.cuh"

/** Runs a flood, or any other algorithm with a work list, for as many rounds as it takes within one persistent kernel.
 *
 * The algorithm is a *program*, which works in phases. The first round of a phase sweeps over all items. Each later
 * round visits the *front*: the items that the round before has added. The phase ends when the front is empty. A round
 * sees all that earlier ones wrote. A program has these members:
 *
 * \code
 * static constexpr int BatchItems;    // ItemThreads if each thread takes an item, or 1 if the block does.
 * void Visit(const WorkItem &) const; // Called by all threads of a block.
 * Phase After(int phase) const;       // Returns the next phase. Called by one thread, while all others wait.
 * \endcode
 *
 * Blocks claim chunks of a round, and the one that finishes the last opens the next round. A block waits only for
 * blocks that hold a chunk, so any number of them may be resident, and a launch may end between any two chunks. */
namespace cudafilters::internal
{
/** Why a step has no result. Kernels store it in the step's findings, and the highest value wins. */
enum Failure : int // NOLINT(performance-enum-size): for atomics.
{
  NoFailure,
  MarkerAboveMask,
  MarkerBelowMask,
  NotANumber,
  QueueIsFull,
  MarkersTie
};

/** Findings that hold a Failure, and throw the matching exception on the host. */
Findings
FailureFindings(bool mayFail);

/** Resets the step's Failure, and returns its address on the device. Call it before the step's other kernels. */
int *
ClearFailure(const Operands & operands);

/** The card's clock. */
__device__ inline Wide
Nanoseconds()
{
#ifdef __CUDACC__
  Wide time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
#else
  return emulator::ReadClock();
#endif
}

/** A phase of a program. One with no items ends the program. */
struct Phase
{
  int number;
  int items;
};

struct Round
{
  Phase phase;
  bool  isSweep;

  /** Which of the two work lists holds this round's items. The next round's go into the other. */
  int side;

  int chunkBatches;
};

/** The counters that all blocks fight over lie in cache lines of their own. */
struct RoundsControl
{
  static constexpr int Over = std::numeric_limits<int>::min() / 2;

  /** The chunks that are left, or about Over once the program has ended. Blocks that come too late make it negative. */
  alignas(128) int unclaimed;
  alignas(128) int unfinished;
  alignas(128) int added;

  alignas(128) Round round;

  /** When this launch began. Its first block sets this, so the time that CUDA takes to load the kernel does not
   * count. */
  Wide sliceBegin;
  Wide lastRoundEnd;
};

/** The memory for one program at a time. */
struct Rounds
{
  /** The most items that a phase may have. */
  int capacity;

  RoundsControl * control;

  /** Both are double buffers, indexed by Round::side. `isListed` has one bit for each item. */
  int *          lists;
  unsigned int * isListed;

  Rounds(Scratch & scratch, int items)
    : capacity(items)
    , control(scratch.Take<RoundsControl>(1))
    , lists(scratch.Take<int>(2 * std::int64_t{ items }))
    , isListed(scratch.Take<unsigned int>(2 * SideWords()))
  {}

  constexpr std::int64_t
  SideWords() const
  {
    return capacity / 32 + 1;
  }

  constexpr int *
  ListOf(int side) const
  {
    return lists + std::int64_t{ side } * capacity;
  }

  constexpr unsigned int &
  WordOf(int side, int item) const
  {
    return isListed[side * SideWords() + (item >> 5)];
  }

  /** Lets the blocks claim a round, or tells them that there is none. */
  __device__ void
  Open(Round round, int batchItems, int blocks) const
  {
    constexpr int chunksPerBlock = 4;
    const int     batches = (round.phase.items - 1) / batchItems + 1;
    round.chunkBatches = batchItems == 1 ? 1 : DivideUp(batches, chunksPerBlock * blocks);
    const int chunks = DivideUp(batches, round.chunkBatches);
    control->round = round;
    control->unfinished = chunks;
    control->added = 0;
    control->lastRoundEnd = Nanoseconds();
    __threadfence();
    atomicExch(&control->unclaimed, round.phase.items > 0 ? chunks : RoundsControl::Over);
  }

  __device__ Wide
  EndOfSlice(Wide duration) const
  {
    const Wide now = Nanoseconds();
    const Wide begin = atomicCAS(&control->sliceBegin, Wide{}, now);
    return (begin != 0 ? begin : now) + duration;
  }

  /** Waits for a chunk, and returns its number. That is negative once the program has ended or the launch's time is
   * up. */
  __device__ int
  Claim(Wide sliceEnd) const
  {
    for (; Nanoseconds() < sliceEnd; __nanosleep(200))
    {
      const int unclaimed = *static_cast<volatile int *>(&control->unclaimed);
      if (unclaimed < RoundsControl::Over / 2)
      {
        break;
      }
      if (const int left = unclaimed > 0 ? atomicAdd(&control->unclaimed, -1) : 0; left > 0)
      {
        __threadfence();
        return left - 1;
      }
    }
    return -1;
  }

  /** Marks the block's chunk as done, and returns whether it was the round's last. */
  __device__ bool
  Finish() const
  {
    __threadfence();
    const bool isLast = atomicAdd(&control->unfinished, -1) == 1;
    if (isLast)
    {
      __threadfence();
    }
    return isLast;
  }
};

/** The items of the next round. A warp collects its own in shared memory, which keeps neighbours together. */
class Front
{
public:
  struct Collected
  {
    static constexpr int Most = 4 * WarpSize - 1;

    int count;
    int items[Most];
  };

  __device__ Front(const Rounds & rounds, int side, Collected & collected)
    : m_Rounds(rounds)
    , m_Side(side)
    , m_Collected(collected)
  {}

  /** Adding an item again changes nothing. */
  __device__ void
  Add(int item) const
  {
    const unsigned int bit = 1U << (item & 31);
    if ((atomicOr(&m_Rounds.WordOf(m_Side, item), bit) & bit) == 0)
    {
      const int slot = atomicAdd(&m_Collected.count, 1);
      (slot < Collected::Most ? m_Collected.items[slot]
                              : m_Rounds.ListOf(m_Side)[atomicAdd(&m_Rounds.control->added, 1)]) = item;
    }
  }

  /** Moves the warp's items to the global list, if it has at least `least`. The whole warp calls this. */
  __device__ void
  Flush(int least) const
  {
    const int lane = ThreadIndex() % WarpSize;
    __syncwarp();
    const int count = __shfl_sync(~0U, lane == 0 ? std::min(m_Collected.count, +Collected::Most) : 0, 0);
    if (count < least)
    {
      __syncwarp();
      return;
    }
    const int first = __shfl_sync(~0U, lane == 0 ? atomicAdd(&m_Rounds.control->added, count) : 0, 0);
    for (int i = lane; i < count; i += WarpSize)
    {
      m_Rounds.ListOf(m_Side)[first + i] = m_Collected.items[i];
    }
    if (lane == 0)
    {
      m_Collected.count = 0;
    }
    __syncwarp();
  }

private:
  const Rounds & m_Rounds;
  int            m_Side;
  Collected &    m_Collected;
};

/** What one thread gets to visit in a round. */
struct WorkItem
{
  static constexpr int None = -1;

  int  phase;
  bool isSweep;

  /** In a sweep, batches and their threads have the items in order. */
  int batch;

  /** None for the threads beyond the last. */
  int item;

  const Front & front;
};

/** A program's own shared memory follows it. */
struct alignas(16) RoundsShared
{
  int              chunk;
  Round            round;
  Front::Collected collected[ItemWarps];
};

template <typename T>
__device__ T *
ProgramMemory()
{
  return reinterpret_cast<T *>(SharedMemory<RoundsShared>() + 1);
}

constexpr int RoundsBlocksPerMultiprocessor = 4;

template <typename TProgram>
__device__ void
VisitChunk(const TProgram & program, const Rounds & rounds, const Round & round, int chunk)
{
  const Front front(rounds, 1 - round.side, SharedMemory<RoundsShared>()->collected[ThreadIndex() / WarpSize]);
  const int   end = std::min((chunk + 1) * round.chunkBatches, (round.phase.items - 1) / TProgram::BatchItems + 1);
  for (int batch = chunk * round.chunkBatches; batch < end; ++batch)
  {
    int item = batch * TProgram::BatchItems + ThreadIndex() % TProgram::BatchItems;
    if (item >= round.phase.items)
    {
      item = WorkItem::None;
    }
    else if (!round.isSweep)
    {
      item = rounds.ListOf(round.side)[item];
      rounds.WordOf(round.side, item) = 0;
    }
    program.Visit({ round.phase.number, round.isSweep, batch, item, front });
    front.Flush(batch + 1 < end ? WarpSize : 1);
  }
}

template <typename TProgram>
__global__ void
__launch_bounds__(ItemThreads, RoundsBlocksPerMultiprocessor)
  RoundsKernel(const __grid_constant__ TProgram program, const __grid_constant__ Rounds rounds, Wide duration)
{
  RoundsShared & shared = *SharedMemory<RoundsShared>();
  if (ThreadIndex() < ItemWarps)
  {
    shared.collected[ThreadIndex()].count = 0;
  }

  // However short the time is, some block works.
  const Wide sliceEnd = ThreadIndex() == 0 ? rounds.EndOfSlice(duration) : 0;
  for (bool isUrgent = blockIdx.x == 0;; isUrgent = false)
  {
    if (ThreadIndex() == 0)
    {
      shared.chunk = rounds.Claim(isUrgent ? ~Wide{} : sliceEnd);
      shared.round = rounds.control->round;
    }
    __syncthreads();
    if (shared.chunk < 0)
    {
      return;
    }
    const Round round = shared.round;
    VisitChunk(program, rounds, round, shared.chunk);
    __syncthreads();
    if (ThreadIndex() == 0 && rounds.Finish())
    {
      const int   added = rounds.control->added;
      const Phase next = added > 0 ? Phase{ round.phase.number, added } : program.After(round.phase.number);
      rounds.Open({ next, added == 0, 1 - round.side, 0 }, TProgram::BatchItems, static_cast<int>(gridDim.x));
    }
  }
}

/** Calls `launch(blocks, nanoseconds)` until the program is over; just once, if there is no supervisor. */
void
DriveRounds(const Operands &                       operands,
            const Rounds &                         rounds,
            Phase                                  first,
            int                                    batchItems,
            const std::function<void(int, Wide)> & launch);

/** Runs a program, unless the step has already failed. Throws for a Failure, and throws GpuUnavailable if the
 * supervisor's time runs out. */
template <typename TProgram>
void
RunRounds(const Operands & operands,
          const Rounds &   rounds,
          const TProgram & program,
          Phase            first,
          std::size_t      sharedBytes = 0)
{
  DriveRounds(operands, rounds, first, TProgram::BatchItems, [&](int blocks, Wide duration) {
    Launch(RoundsKernel<TProgram>,
           { blocks, ItemThreads, sizeof(RoundsShared) + sharedBytes },
           operands.stream,
           program,
           rounds,
           duration);
  });
}
} // namespace cudafilters::internal

#endif

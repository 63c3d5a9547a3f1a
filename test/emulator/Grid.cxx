#include "Grid.h"

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdio>
#include <numeric>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace emulator
{
namespace
{
namespace context = boost::context;

struct Stack
{
  const void * bottom = nullptr;
  std::size_t  size = 0;
};

/** Tells the address sanitizer about a change of stack. Boost does so itself only in its far slower
 * ucontext variant. */
void
AnnounceSwitch([[maybe_unused]] const Stack & to)
{
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, to.bottom, to.size);
#endif
}

void
ConfirmSwitch([[maybe_unused]] Stack & from)
{
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, &from.bottom, &from.size);
#endif
}

/** Runs one device thread after another, and is never destroyed.
 * Boost's own fiber class must stay on one host thread; its bare contexts may move between them. */
class Fiber
{
public:
  enum class State : std::uint8_t
  {
    Ready,
    AtBarrier,
    InWarp,
    Done
  };

  State state = State::Done;

  /** While it waits: the lanes that it waits for, and the value that it brings. */
  unsigned int  lanes = 0;
  std::uint64_t offer = 0;

  /** Each `number` starts elsewhere in its page, so that the fibers do not compete for the same sets of the cache. */
  explicit Fiber(std::size_t number)
  {
    const context::stack_context stack = context::protected_fixedsize_stack(std::size_t{ 512 } << 10).allocate();
    m_Own = { static_cast<char *>(stack.sp) - stack.size, stack.size };
    const std::size_t skip = number * 7 % 64 * 64;
    m_Self = context::detail::make_fcontext(static_cast<char *>(stack.sp) - skip, stack.size - skip, Serve);
  }

  void
  Assign(const std::function<void()> & thread)
  {
    m_Thread = &thread;
    state = State::Ready;
  }

  void
  Resume()
  {
    AnnounceSwitch(m_Own);
    m_Self = context::detail::jump_fcontext(m_Self, this).fctx;
    ConfirmSwitch(m_Own);
  }

  void
  Suspend(State next)
  {
    state = next;
    AnnounceSwitch(m_Scheduler);
    m_Other = context::detail::jump_fcontext(m_Other, nullptr).fctx;
    ConfirmSwitch(m_Scheduler);
  }

private:
  static void
  Serve(context::detail::transfer_t first)
  {
    Fiber & fiber = *static_cast<Fiber *>(first.data);
    fiber.m_Other = first.fctx;
    ConfirmSwitch(fiber.m_Scheduler);
    for (;;)
    {
      (*fiber.m_Thread)();
      fiber.Suspend(State::Done);
    }
  }

  context::detail::fcontext_t   m_Self;
  context::detail::fcontext_t   m_Other = nullptr;
  Stack                         m_Own;
  Stack                         m_Scheduler;
  const std::function<void()> * m_Thread = nullptr;
};

std::vector<Fiber> &
Fibers()
{
  static auto & fibers = *new std::vector<Fiber>;
  return fibers;
}

std::vector<unsigned int>
Shuffled(unsigned int count, std::minstd_rand & random)
{
  std::vector<unsigned int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), random);
  return numbers;
}

using State = Fiber::State;

/** What the threads of the running block last met with. */
std::array<WarpValues, 32> warpValues;
int                        barrierVotes = 0;
std::minstd_rand           yields;

/** Lets the lanes go on that have all arrived. Lanes that have ended do not count. */
bool
ReleaseWarps(std::vector<Fiber> & fibers)
{
  bool hasReleased = false;
  for (unsigned int thread = 0; thread < blockDim.x; ++thread)
  {
    if (fibers[thread].state != State::InWarp)
    {
      continue;
    }
    const unsigned int first = thread / 32 * 32;
    const unsigned int lanes = fibers[thread].lanes;
    unsigned int       present = 0;
    bool               isComplete = true;
    for (unsigned int lane = 0; lane < std::min(32U, blockDim.x - first); ++lane)
    {
      const Fiber & other = fibers[first + lane];
      const bool    hasArrived = other.state == State::InWarp && other.lanes == lanes;
      present |= hasArrived ? 1U << lane : 0;
      isComplete = isComplete && ((lanes >> lane & 1) == 0 || hasArrived || other.state == State::Done);
    }
    for (unsigned int lane = 0; lane < 32 && isComplete; ++lane)
    {
      if ((present >> lane & 1) != 0)
      {
        warpValues[thread / 32][lane] = fibers[first + lane].offer;
        fibers[first + lane].lanes = present;
        fibers[first + lane].state = State::Ready;
        hasReleased = true;
      }
    }
  }
  return hasReleased;
}

/** Called when no thread can go on. */
void
ReleaseBarrier(std::vector<Fiber> & fibers, const std::vector<unsigned int> & running)
{
  barrierVotes = 0;
  for (const unsigned int index : running)
  {
    if (fibers[index].state != State::AtBarrier)
    {
      std::fputs("emulator: a warp waits for a lane that waits elsewhere\n", stderr);
      __builtin_trap();
    }
    barrierVotes += static_cast<int>(fibers[index].offer);
    fibers[index].state = State::Ready;
  }
}

void
RunBlock(std::vector<Fiber> & fibers, std::vector<unsigned int> running)
{
  while (!running.empty())
  {
    bool canGoOn = false;
    bool hasWarpsWaiting = false;
    for (const unsigned int index : running)
    {
      Fiber & fiber = fibers[index];
      if (fiber.state == State::Ready)
      {
        threadIdx.x = index;
        fiber.Resume();
      }
      canGoOn = canGoOn || fiber.state == State::Ready;
      hasWarpsWaiting = hasWarpsWaiting || fiber.state == State::InWarp;
    }
    const auto isDone = [&](unsigned int index) { return fibers[index].state == State::Done; };
    running.erase(std::remove_if(running.begin(), running.end(), isDone), running.end());
    std::reverse(running.begin(), running.end());
    if (!(hasWarpsWaiting && ReleaseWarps(fibers)) && !canGoOn)
    {
      ReleaseBarrier(fibers, running);
    }
  }
}
} // namespace

void
RunGrid(const cudaLaunchConfig_t & configuration, const std::function<void()> & thread, std::minstd_rand & random)
{
  blockDim = configuration.blockDim;
  gridDim = configuration.gridDim;
  std::vector<Fiber> & fibers = Fibers();
  fibers.reserve(1024); // No block is larger, and a fiber must not move.
  while (fibers.size() < blockDim.x)
  {
    fibers.emplace_back(fibers.size());
  }

  std::vector<unsigned char> shared(configuration.dynamicSmemBytes);
  sharedMemory = shared.data();
  for (const unsigned int block : Shuffled(configuration.gridDim.x, random))
  {
    blockIdx.x = block;
    std::fill(shared.begin(), shared.end(), Poison);
    std::for_each_n(fibers.begin(), blockDim.x, [&](Fiber & fiber) { fiber.Assign(thread); });
    RunBlock(fibers, Shuffled(blockDim.x, random));
  }
}

int
MeetInBlock(bool vote)
{
  Fiber & fiber = Fibers()[threadIdx.x];
  fiber.offer = vote ? 1 : 0;
  fiber.Suspend(State::AtBarrier);
  return barrierVotes;
}

WarpMeeting
MeetInWarp(unsigned int lanes, std::uint64_t value)
{
  Fiber & fiber = Fibers()[threadIdx.x];
  fiber.lanes = lanes;
  fiber.offer = value;
  fiber.Suspend(State::InWarp);
  return { warpValues[threadIdx.x / 32], fiber.lanes };
}

void
MayYield()
{
  if (yields() % 2 == 0)
  {
    Fibers()[threadIdx.x].Suspend(State::Ready);
  }
}
} // namespace emulator

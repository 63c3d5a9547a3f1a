#include "cuda/executor/TileRun.cuh"

#include "cuda/executor/Transfer.cuh"

#include <map>
#include <numeric>

namespace cudafilters::internal
{
namespace
{
/** While only uploads are running, the host checks for an abort after every so many chunks. */
constexpr int ChunksBetweenReports = 64;

/** The rounds of bands that the host has enqueued ahead of the device. An abort waits for them, so they are few. */
class RoundsInFlight
{
public:
  RoundsInFlight(Queue & queue, const ProgressCallback & progress)
    : m_Queue(queue)
    , m_Progress(progress)
  {}

  /** The event marks the end of the round. */
  const Event &
  Add(double work, double progress)
  {
    Event & computed = m_Queue.EventOf(m_Count++);
    computed.Record(m_Queue.GetStream());
    m_Rounds.push_back({ work, progress });
    return computed;
  }

  void
  WaitWhileFarAhead()
  {
    const auto addWork = [](double sum, const Round & round) { return sum + round.work; };
    while (m_Rounds.size() == MostRounds || std::accumulate(m_Rounds.begin(), m_Rounds.end(), 0.0, addWork) > MostWork)
    {
      FinishOldest();
    }
  }

  void
  Finish()
  {
    while (!m_Rounds.empty())
    {
      FinishOldest();
    }
  }

  void
  Report() const
  {
    m_Progress(m_Done);
  }

private:
  static constexpr std::size_t MostRounds = 6;
  static_assert(MostRounds <= Queue::Depth);

  /** The most work that may be in flight, in units of the longest launch allowed. */
  static constexpr double MostWork = 3;

  struct Round
  {
    double work;
    double progress; // At its end.
  };

  void
  FinishOldest()
  {
    m_Queue.EventOf(m_Count - m_Rounds.size()).Wait();
    m_Done = m_Rounds.front().progress;
    m_Rounds.pop_front();
    Report();
  }

  Queue &                  m_Queue;
  const ProgressCallback & m_Progress;
  std::deque<Round>        m_Rounds;
  std::size_t              m_Count = 0;
  double                   m_Done = 0;
};
} // namespace

void
RunTile(const Graph &                                graph,
        Wavefront &                                  wavefront,
        const std::vector<View> &                    inputs,
        const std::vector<View> &                    outputs,
        const std::vector<std::shared_ptr<Queues>> & queues,
        const ProgressCallback &                     progress,
        double &                                     patienceSeconds,
        Execution &                                  execution)
{
  std::map<std::size_t, Upload> uploads; // By step.
  for (std::size_t source = 0; source < inputs.size(); ++source)
  {
    if (const View & buffer = wavefront.BufferOf(source); !buffer.region.IsEmpty())
    {
      uploads.try_emplace(source, inputs[source].CroppedTo(buffer.region), buffer.data, queues[source]->upload);
      execution.uploadedBytes += buffer.Bytes();
    }
  }
  std::map<std::size_t, Download> downloads;
  for (std::size_t result = 0; result < outputs.size(); ++result)
  {
    const std::size_t step = graph.Results()[result];
    if (const View & buffer = wavefront.BufferOf(step); !buffer.region.IsEmpty())
    {
      downloads.try_emplace(step, outputs[result].CroppedTo(buffer.region), buffer.data, queues[result]->download);
      execution.downloadedBytes += buffer.Bytes();
    }
  }

  Queue &        compute = queues.front()->compute;
  RoundsInFlight rounds(compute, progress);
  Supervisor     supervisor{ [&] { rounds.Report(); }, patienceSeconds };
  for (std::int64_t idleChunks = 0; !wavefront.IsComplete();)
  {
    // The sources arrive at the same pace, since steps read them side by side.
    const auto slowest = std::min_element(uploads.begin(), uploads.end(), [](const auto & a, const auto & b) {
      return a.second.EnqueuedShare() < b.second.EnqueuedShare();
    });
    if (slowest != uploads.end() && !slowest->second.IsAllEnqueued())
    {
      slowest->second.EnqueueNext().Precede(compute.GetStream());
      wavefront.Receive(slowest->first, slowest->second.EnqueuedBytes());
    }
    const double work = wavefront.Advance(compute.GetStream(), &supervisor);
    if (work == 0)
    {
      if (++idleChunks % ChunksBetweenReports == 0)
      {
        rounds.Report();
      }
      continue;
    }

    const Event & computed = rounds.Add(work, wavefront.Progress());
    for (auto & [step, download] : downloads)
    {
      if (wavefront.MadeBytes(step) > download.EnqueuedBytes())
      {
        computed.Precede(download.GetStream());
        download.EnqueueUpTo(wavefront.MadeBytes(step));
      }
    }
    rounds.WaitWhileFarAhead();
  }
  rounds.Finish();
  for (auto & [step, download] : downloads)
  {
    download.Finish();
  }
}
} // namespace cudafilters::internal

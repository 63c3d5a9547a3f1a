#include "cuda/plan/Wavefront.h"

#include <utility>

namespace cudafilters::internal
{
Wavefront::Wavefront(const Stage &   stage,
                     const Layout &  layout,
                     const Regions & outputs,
                     std::byte *     memory,
                     const Tuning &  tuning)
  : m_Stage(stage)
  , m_Layout(layout)
  , m_Memory(memory)
  , m_Tuning(tuning)
  , m_LaunchInstructions(tuning.launchInstructions * stage.Limits().multiprocessors /
                         (stage.Limits().hasSlowDoubles ? tuning.slowDoublesFactor : 1))
{
  const Graph & graph = stage.Steps();
  const Regions regions = graph.NeededRegions(outputs);
  m_Axis =
    std::any_of(regions.begin(), regions.end(), [](const Region & region) { return region.Size().z > 1; }) ? 2 : 1;
  for (std::size_t step = 0; step < regions.size(); ++step)
  {
    const auto arrange = step < graph.SourceCount() || graph.IsResult(step) ? View::Interleaved : View::Planar;
    m_Buffers.push_back(arrange(memory + layout.buffers[step].offset, graph[step].step->format, regions[step]));
    m_Fronts.push_back((regions[step].IsEmpty() ? regions[step].end : regions[step].begin)[m_Axis]);
  }
}

void
Wavefront::UseBuffer(std::size_t step, const View & image)
{
  m_Buffers[step] = image.CroppedTo(m_Buffers[step].region);
}

void
Wavefront::Receive(std::size_t source, std::size_t bytes)
{
  if (const View & buffer = m_Buffers[source]; !buffer.region.IsEmpty())
  {
    m_Fronts[source] =
      buffer.region.begin[m_Axis] + static_cast<std::int64_t>(std::min(bytes, buffer.Bytes())) / SliceBytes(source);
  }
}

std::size_t
Wavefront::CompleteSteps() const
{
  while (m_CompleteSteps < m_Buffers.size() && IsComplete(m_CompleteSteps))
  {
    ++m_CompleteSteps;
  }
  return m_CompleteSteps;
}

double
Wavefront::Advance(Stream stream, Supervisor * supervisor)
{
  double      instructions = 0;
  std::size_t step = m_Unfinished ? m_Unfinished->step : std::max(CompleteSteps(), m_Stage.Steps().SourceCount());
  for (; step < m_Buffers.size(); ++step)
  {
    if (!m_Unfinished)
    {
      const Region region = NextRegion(step);
      if (region.IsEmpty())
      {
        continue;
      }
      m_Unfinished = CutIntoLaunches(step, region);
    }
    Band & band = *m_Unfinished;
    while (band.launched < band.launches && instructions < m_LaunchInstructions)
    {
      instructions += LaunchNext(band, stream, supervisor);
    }
    if (band.launched < band.launches)
    {
      break;
    }
    m_Fronts[step] = band.region.end[m_Axis];
    m_Unfinished.reset();
  }
  return instructions / m_LaunchInstructions;
}

std::size_t
Wavefront::MadeBytes(std::size_t step) const
{
  const View & buffer = m_Buffers[step];
  return IsComplete(step) ? buffer.Bytes() : (m_Fronts[step] - buffer.region.begin[m_Axis]) * SliceBytes(step);
}

double
Wavefront::Progress() const
{
  double done = 0;
  double total = 0;
  for (std::size_t step = m_Stage.Steps().SourceCount(); step < m_Buffers.size(); ++step)
  {
    const Region & region = m_Buffers[step].region;
    const double   cost = m_Stage.LauncherOf(step).cost * m_Stage.LauncherOf(step).phases;
    auto           slices = static_cast<double>(m_Fronts[step] - region.begin[m_Axis]);
    if (m_Unfinished && m_Unfinished->step == step)
    {
      const Band & band = *m_Unfinished;
      slices += static_cast<double>(band.region.Size()[m_Axis] * band.launched) / static_cast<double>(band.launches);
    }
    done += IsComplete(step) ? cost : cost * slices / static_cast<double>(region.Size()[m_Axis]);
    total += cost;
  }
  return done / total;
}

Region
Wavefront::Slices(std::size_t step, std::int64_t count) const
{
  Region band = m_Buffers[step].region;
  band.begin[m_Axis] = m_Fronts[step];
  band.end[m_Axis] = m_Fronts[step] + count;
  return band;
}

std::int64_t
Wavefront::ReadySlices(std::size_t step) const
{
  const Graph & graph = m_Stage.Steps();
  const auto    haveInput = [&](std::int64_t count) {
    const std::vector<std::size_t> & inputs = graph[step].inputs;
    for (std::size_t position = 0; position < inputs.size(); ++position)
    {
      if (const std::size_t input = inputs[position];
          !IsComplete(input) &&
          graph[step].step->Reads(position, *graph[input].step, Slices(step, count)).end[m_Axis] > m_Fronts[input])
      {
        return false;
      }
    }
    return true;
  };
  std::int64_t ready = 0;
  for (std::int64_t most = m_Buffers[step].region.end[m_Axis] - m_Fronts[step]; ready < most;)
  {
    const std::int64_t middle = most - (most - ready) / 2;
    haveInput(middle) ? ready = middle : most = middle - 1;
  }
  return ready;
}

Region
Wavefront::NextRegion(std::size_t step) const
{
  if (IsComplete(step) || CompleteSteps() < m_Layout.buffers[step].awaitedSteps)
  {
    return {};
  }
  const Graph &       graph = m_Stage.Steps();
  const Graph::Node & node = graph[step];
  const std::int64_t  ready = ReadySlices(step);
  if (node.step->scope != Scope::Local)
  {
    return Slices(step, ready); // All or none.
  }

  const Launcher &   launcher = m_Stage.LauncherOf(step);
  const std::int64_t granule = launcher.granule[m_Axis];
  const std::int64_t samples = SliceBytes(step) / static_cast<std::int64_t>(SizeOf(node.step->format.type));
  const auto         affordable =
    static_cast<std::int64_t>(m_LaunchInstructions / (launcher.cost * static_cast<double>(samples)));
  const auto         thickness = static_cast<std::int64_t>(std::min(m_Buffers.size() / 2, m_Tuning.thickestBand));
  const std::int64_t worthwhile = thickness * DivideUp(static_cast<std::int64_t>(m_Tuning.bandBytes), SliceBytes(step));

  // The first step sets the pace, and the others follow with whatever it has made.
  const std::int64_t awaited = std::min(step == graph.SourceCount() ? worthwhile : worthwhile / 2, affordable);
  const std::int64_t least = RoundUp(std::max<std::int64_t>(1, awaited), granule);
  const std::int64_t most = std::max(least, std::min(m_Tuning.mostBandsAtOnce * worthwhile, affordable));

  std::int64_t slices = std::min(ready, most);
  if (slices < m_Buffers[step].region.end[m_Axis] - m_Fronts[step])
  {
    slices = slices < least ? 0 : slices / granule * granule;
  }
  return Slices(step, slices);
}

Wavefront::Band
Wavefront::CutIntoLaunches(std::size_t step, const Region & region) const
{
  const Launcher & launcher = m_Stage.LauncherOf(step);
  const bool       isLocal = m_Stage.Steps()[step].step->scope == Scope::Local;
  Extent           piece = region.Size();
  while (isLocal && launcher.cost * static_cast<double>(Volume(piece)) > m_LaunchInstructions)
  {
    // With fewer blocks than multiprocessors, a launch only idles.
    const Extent blocks = DivideUp(piece, launcher.block);
    if (Volume(blocks) <= m_Stage.Limits().multiprocessors)
    {
      break;
    }
    const int axis = blocks.z >= std::max(blocks.x, blocks.y) ? 2 : blocks.y >= blocks.x ? 1 : 0;
    piece[axis] = DivideUp<std::int64_t>(blocks[axis], 2) * launcher.block[axis];
  }
  const int channels = launcher.mixesChannels ? 1 : m_Buffers[step].format.channels;
  return { step, region, piece, channels, Volume(DivideUp(region.Size(), piece)) * channels * launcher.phases };
}

double
Wavefront::LaunchNext(Band & band, Stream stream, Supervisor * supervisor) const
{
  const Graph &    graph = m_Stage.Steps();
  const Launcher & launcher = m_Stage.LauncherOf(band.step);

  auto take = [number = band.launched++](std::int64_t count) mutable {
    return std::exchange(number, number / count) % count;
  };
  const auto   phase = static_cast<int>(take(launcher.phases));
  const auto   channel = static_cast<int>(take(band.channels));
  const Extent pieces = DivideUp(band.region.Size(), band.piece);
  const Index  begin = band.region.begin + band.piece * Index{ take(pieces.x), take(pieces.y), take(pieces.z) };
  const Region piece = band.region.CroppedTo({ begin, begin + band.piece });

  const auto ofChannel = [&](const View & view) {
    return launcher.mixesChannels || view.format.channels == 1 ? view : view.Channel(channel);
  };
  const std::vector<std::size_t> & inputs = graph[band.step].inputs;
  const auto                       within = [&](std::size_t position) {
    const std::size_t input = inputs[position];
    const Step &      made = *graph[input].step;
    return ofChannel(made.scope == Scope::Scalar
                       ? m_Buffers[input].RepeatedOver(piece)
                       : m_Buffers[input].CroppedTo(graph[band.step].step->Reads(position, made, piece)));
  };
  Operands operands{ {},
                     {},
                     ofChannel(m_Buffers[band.step].CroppedTo(piece)),
                     m_Memory + m_Stage.TableOffsetOf(band.step),
                     m_Memory + m_Layout.scratchOffset,
                     stream,
                     phase,
                     m_Memory + m_Layout.FindingsOffset(band.step, *graph[band.step].step, channel),
                     supervisor };
  for (std::size_t position = 0; position < inputs.size(); ++position)
  {
    (position == 0 ? operands.input : operands.otherInputs.emplace_back()) = within(position);
  }
  launcher.enqueue(operands);
  return launcher.cost * static_cast<double>(Volume(piece.Size()));
}

std::int64_t
Wavefront::SliceBytes(std::size_t step) const
{
  return static_cast<std::int64_t>(m_Buffers[step].Bytes()) / m_Buffers[step].region.Size()[m_Axis];
}
} // namespace cudafilters::internal

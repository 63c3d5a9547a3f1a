#include "cuda/runtime/Wavefront.h"

#include <utility>

namespace cudafilters::internal
{
Wavefront::Wavefront(const Stage &                                stage,
                     const Region &                               tile,
                     std::byte *                                  memory,
                     const Tuning &                               tuning,
                     const std::optional<std::pair<View, View>> & ends)
  : m_Stage(stage)
  , m_Memory(memory)
  , m_BandBytes(tuning.bandBytes)
  , m_LaunchInstructions(tuning.launchInstructions * stage.Limits().multiprocessors /
                         (stage.Limits().hasSlowDoubles ? 8 : 1))
{
  const std::vector<Region> regions = NeededRegions(stage.Steps(), tile);
  std::vector<Extent>       sizes;
  for (const Region & region : regions)
  {
    sizes.push_back(region.Size());
    m_Axis = region.Size().z > 1 ? 2 : m_Axis;
  }

  std::byte * next = memory + stage.Tables().size() + stage.ScratchBytes(sizes);
  for (std::size_t i = 0; i < regions.size(); ++i)
  {
    const bool transferred = i == 0 || i + 1 == regions.size();
    m_Fronts.push_back(regions[i].begin[m_Axis]);
    if (transferred && ends)
    {
      m_Buffers.push_back((i == 0 ? ends->first : ends->second).CroppedTo(regions[i]));
      continue;
    }
    m_Buffers.push_back((transferred ? View::Interleaved : View::Planar)(next, stage.Steps()[i]->format, regions[i]));
    next += RoundUp(m_Buffers.back().Bytes(), Stage::Alignment);
  }
}

double
Wavefront::Advance(std::size_t inputBytes, Stream stream)
{
  m_Fronts[0] = Input().region.begin[m_Axis] + static_cast<std::int64_t>(inputBytes) / SliceBytes(0);
  double instructions = 0;
  for (std::size_t step = m_Unfinished ? m_Unfinished->step : 1; step < m_Buffers.size(); ++step)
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
      instructions += LaunchNext(band, stream);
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
Wavefront::OutputBytes() const
{
  return (m_Fronts.back() - Output().region.begin[m_Axis]) * SliceBytes(m_Buffers.size() - 1);
}

double
Wavefront::Progress() const
{
  double done = 0;
  double total = 0;
  for (std::size_t step = 1; step < m_Buffers.size(); ++step)
  {
    const Region & region = m_Buffers[step].region;
    const double   cost = m_Stage.LauncherOf(step).cost * m_Stage.LauncherOf(step).phases;
    auto           slices = static_cast<double>(m_Fronts[step] - region.begin[m_Axis]);
    if (m_Unfinished && m_Unfinished->step == step)
    {
      const Band & band = *m_Unfinished;
      slices += static_cast<double>(band.region.Size()[m_Axis] * band.launched) / static_cast<double>(band.launches);
    }
    done += cost * slices / static_cast<double>(region.Size()[m_Axis]);
    total += cost;
  }
  return done / total;
}

Region
Wavefront::NextRegion(std::size_t step) const
{
  // A step that has fallen behind catches up in a few bands, so that downloads still start early.
  constexpr std::int64_t mostBandsAtOnce = 4;

  const Step &       description = *m_Stage.Steps()[step];
  const Launcher &   launcher = m_Stage.LauncherOf(step);
  Region             band = m_Buffers[step].region;
  const std::int64_t begin = m_Fronts[step];
  const std::int64_t remaining = band.end[m_Axis] - begin;

  std::int64_t ready = remaining;
  for (const Plan & input : description.inputs)
  {
    const std::size_t source = PositionOf(input, m_Stage.Steps());
    if (m_Fronts[source] < m_Buffers[source].region.end[m_Axis])
    {
      ready = std::min(ready, m_Fronts[source] - description.reach[m_Axis] - begin);
    }
  }

  const std::int64_t granule = launcher.granule[m_Axis];
  const std::int64_t samples = SliceBytes(step) / static_cast<std::int64_t>(SizeOf(description.format.type));
  const auto         affordable =
    static_cast<std::int64_t>(m_LaunchInstructions / (launcher.cost * static_cast<double>(samples)));
  // The first step sets the pace. Each of its bands leads to a launch of every step, so long plans take thicker ones.
  const auto         thickness = static_cast<std::int64_t>(std::min<std::size_t>(m_Buffers.size() / 2, 4));
  const std::int64_t worthwhile = thickness * DivideUp(static_cast<std::int64_t>(m_BandBytes), SliceBytes(step));
  const std::int64_t awaited = std::min(step == 1 ? worthwhile : worthwhile / 2, affordable);
  const std::int64_t least = RoundUp(std::max<std::int64_t>(1, awaited), granule);
  const std::int64_t most = std::max(least, std::min(mostBandsAtOnce * worthwhile, affordable));

  std::int64_t slices = std::min(ready, most);
  if (slices < remaining)
  {
    slices = slices < least ? 0 : slices / granule * granule;
  }
  band.begin[m_Axis] = begin;
  band.end[m_Axis] = begin + slices;
  return band;
}

Wavefront::Band
Wavefront::CutIntoLaunches(std::size_t step, const Region & region) const
{
  const Launcher & launcher = m_Stage.LauncherOf(step);
  Extent           piece = region.Size();
  while (launcher.cost * static_cast<double>(Volume(piece)) > m_LaunchInstructions)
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
Wavefront::LaunchNext(Band & band, Stream stream) const
{
  const Step &     description = *m_Stage.Steps()[band.step];
  const Launcher & launcher = m_Stage.LauncherOf(band.step);

  auto take = [number = band.launched++](std::int64_t count) mutable {
    return std::exchange(number, number / count) % count;
  };
  const auto   phase = static_cast<int>(take(launcher.phases));
  const auto   channel = static_cast<int>(take(band.channels));
  const Extent pieces = DivideUp(band.region.Size(), band.piece);
  const Index  begin = band.region.begin + band.piece * Index{ take(pieces.x), take(pieces.y), take(pieces.z) };
  const Region piece = band.region.CroppedTo({ begin, begin + band.piece });

  const auto part = [&](std::size_t step, const Region & region) {
    const View view = m_Buffers[step].CroppedTo(region);
    return launcher.mixesChannels ? view : view.Channel(channel);
  };
  const auto within = [&](const Plan & input) {
    return part(PositionOf(input, m_Stage.Steps()), piece.Padded(description.reach));
  };
  launcher.enqueue({ within(description.inputs.front()),
                     within(description.inputs.back()),
                     part(band.step, piece),
                     m_Memory + m_Stage.TableOffsetOf(band.step),
                     m_Memory + m_Stage.Tables().size(),
                     stream,
                     phase });
  return launcher.cost * static_cast<double>(Volume(piece.Size()));
}

std::int64_t
Wavefront::SliceBytes(std::size_t step) const
{
  return static_cast<std::int64_t>(m_Buffers[step].Bytes()) / m_Buffers[step].region.Size()[m_Axis];
}
} // namespace cudafilters::internal

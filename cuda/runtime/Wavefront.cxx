#include "cuda/runtime/Wavefront.h"

namespace cudafilters::internal
{
Wavefront::Wavefront(const Stage &                                stage,
                     const Region &                               tile,
                     std::byte *                                  memory,
                     const Tuning &                               tuning,
                     const std::optional<std::pair<View, View>> & ends)
  : m_Stage(stage)
  , m_Memory(memory)
  , m_Tuning(tuning)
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

bool
Wavefront::Advance(std::size_t inputBytes, Stream stream)
{
  m_Fronts[0] = Input().region.begin[m_Axis] + static_cast<std::int64_t>(inputBytes) / SliceBytes(0);
  bool advanced = false;
  for (std::size_t step = 1; step < m_Buffers.size(); ++step)
  {
    if (const Region band = NextBand(step); !band.IsEmpty())
    {
      Enqueue(step, band, stream);
      m_Fronts[step] = band.end[m_Axis];
      advanced = true;
    }
  }
  return advanced;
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
    const double   cost = m_Stage.LauncherOf(step).cost;
    done +=
      cost * static_cast<double>(m_Fronts[step] - region.begin[m_Axis]) / static_cast<double>(region.Size()[m_Axis]);
    total += cost;
  }
  return done / total;
}

Region
Wavefront::NextBand(std::size_t step) const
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
    static_cast<std::int64_t>(m_Tuning.launchInstructions / (launcher.cost * static_cast<double>(samples)));
  // The first step sets the pace. Each of its bands leads to a launch of every step, so long plans take thicker ones.
  const auto         thickness = static_cast<std::int64_t>(std::min<std::size_t>(m_Buffers.size() / 2, 4));
  const std::int64_t worthwhile = thickness * DivideUp(static_cast<std::int64_t>(m_Tuning.bandBytes), SliceBytes(step));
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

void
Wavefront::Enqueue(std::size_t step, const Region & band, Stream stream) const
{
  const Step & description = *m_Stage.Steps()[step];
  const auto   within = [&](const Plan & input) {
    return m_Buffers[PositionOf(input, m_Stage.Steps())].CroppedTo(band.Padded(description.reach));
  };
  const Operands all{ within(description.inputs.front()), within(description.inputs.back()),
                      m_Buffers[step].CroppedTo(band),    m_Memory + m_Stage.TableOffsetOf(step),
                      m_Memory + m_Stage.Tables().size(), stream };

  const Launcher & launcher = m_Stage.LauncherOf(step);
  if (launcher.mixesChannels)
  {
    launcher.enqueue(all);
    return;
  }
  for (int channel = 0; channel < description.format.channels; ++channel)
  {
    launcher.enqueue({ all.input.Channel(channel),
                       all.secondInput.Channel(channel),
                       all.output.Channel(channel),
                       all.table,
                       all.scratch,
                       stream });
  }
}

std::int64_t
Wavefront::SliceBytes(std::size_t step) const
{
  return static_cast<std::int64_t>(m_Buffers[step].Bytes()) / m_Buffers[step].region.Size()[m_Axis];
}
} // namespace cudafilters::internal

#include "wrapping/jobs/FilterFile.h"

#include "cuda/runtime/System.h"
#include "wrapping/jobs/Viewer.h"

namespace cudafilters::jobs
{
namespace
{
/** A slab, its result, that result cut to size, and for the CPU a copy and two images of doubles in between. */
std::size_t
SlabBytesPerPixel(const Recipe & recipe)
{
  std::size_t widest = 0;
  std::size_t masks = 0;
  for (Slot slot = 0; slot < recipe.InputCount() + recipe.Lines().size(); ++slot)
  {
    widest = std::max(widest, recipe[slot].format.Bytes());
    masks += slot > 0 && slot < recipe.InputCount() ? recipe[slot].format.Bytes() : 0;
  }
  return 4 * widest + masks + 2 * sizeof(double);
}

Region
ResultRegionOf(const Recipe & recipe)
{
  return recipe[recipe.Result()].region;
}

const Viewer *
PreparePreview(const Request & request, std::optional<ImageWriter> & writer)
{
  if (request.preview.empty())
  {
    return nullptr;
  }
  const Path preview = weakly_canonical(absolute(request.preview));
  if (preview == weakly_canonical(absolute(request.input)) || preview == weakly_canonical(absolute(request.output)))
  {
    throw std::invalid_argument("--preview " + request.preview.string() + ": that is the input or the output");
  }
  writer.emplace(request.preview);
  return &LoadViewer("--preview");
}
} // namespace

std::size_t
HostMemoryLimit(const Request & request)
{
  return request.hostMemoryLimit.value_or(UsableMemoryBytes() / 2);
}

FileJob::FileJob(const Request & request)
  : m_Request(request)
  , m_Writer(request.output, request.writing)
  , m_Viewer(PreparePreview(request, m_PreviewWriter))
  , m_Started(request.calls.empty() ? std::future<void>() : StartDevice(request))
  , m_Reader(OpenInput(request))
  , m_MayBecomeReal(m_Writer.Holds(m_Reader.Header().WithType(PixelType::Float32)))
{
  m_Writer.Spare(m_Reader.Files());
  const std::vector<Stage> stages = StagesOf(request);
  for (const Stage & stage : stages)
  {
    m_Filters.emplace_back(request, stage, DescribeOutput(), m_MayBecomeReal);
    m_Writer.Spare(m_Filters.back().OtherFiles());
  }
  if (stages.size() == 1 && !stages.front().isBySlice)
  {
    m_ForSlabs = m_Filters.front().GetRecipe();
  }
  m_Writer.CheckHolds(DescribeOutput());
  if (m_Viewer != nullptr)
  {
    m_Viewer->CheckPreview(request, m_Reader.Header());
  }
  PlanMemory();
}

ImageFile
FileJob::DescribeOutput() const
{
  ImageFile header = WithVoxelSize(m_Reader.Header(), m_Request);
  for (const FileRecipe & filters : m_Filters)
  {
    header = filters.DescribeOutput(header);
  }
  return header;
}

/** Slabs are cut along the slowest axes first, where the file's pixels lie together. */
auto
FileJob::ChooseSlabs(const Recipe & recipe, const Extent & reach, std::size_t limit) -> std::optional<Slabs>
{
  const Extent whole = recipe[0].region.Size();
  const auto   pixels = static_cast<std::int64_t>(limit / SlabBytesPerPixel(recipe));
  Slabs        slabs{ whole, Max(reach, {}) };
  for (int axis = 2; axis >= 0; --axis)
  {
    const Extent read = Min(slabs.size + slabs.halo + slabs.halo, whole);
    if (Volume(read) > pixels && reach[axis] >= 0)
    {
      // Below twice the halo's thickness, cutting another axis as well wastes less.
      const std::int64_t least = axis > 0 ? std::max<std::int64_t>(2 * reach[axis], 4) : 4;
      slabs.size[axis] = std::max(least, pixels / (Volume(read) / read[axis]) - 2 * reach[axis]);
    }
  }
  return Volume(Min(slabs.size + slabs.halo + slabs.halo, whole)) <= pixels ? std::optional(slabs) : std::nullopt;
}

void
FileJob::PlanMemory()
{
  const ImageFile & header = m_Reader.Header();
  const Recipe      recipe = m_Filters.empty() ? Recipe({ header.VolumeAt(0) }) : m_Filters.front().GetRecipe();
  const double      needed = 2 * std::max(header.Bytes(), DescribeOutput().Bytes());
  const std::size_t limit = HostMemoryLimit(m_Request);
  const bool        fits = needed <= static_cast<double>(limit);
  m_MemoryBytes = fits ? static_cast<std::size_t>(needed) : limit;

  // A limit that the user set also covers the filter's own images, wherever slabs allow that.
  const double withFilter = header.Bytes() / header.format.Bytes() * SlabBytesPerPixel(recipe);
  if (fits && (!m_Request.hostMemoryLimit || withFilter <= static_cast<double>(limit)))
  {
    return;
  }

  std::string obstacle = "only an uncompressed .mha or .mhd can be filtered in slabs, into another";
  if (!m_ForSlabs)
  {
    obstacle = (m_Filters.empty() ? "convert" : "--slices") + std::string(" needs the whole image");
  }
  else if (m_Reader.CanReadParts() && m_Writer.CanWriteParts())
  {
    const Extent reach = ReachOf(*m_ForSlabs);
    m_Slabs = m_Viewer == nullptr ? ChooseSlabs(recipe, reach, limit) : std::nullopt;
    if (m_Slabs)
    {
      m_MemoryBytes = limit;
      return;
    }
    obstacle = m_Viewer != nullptr ? "--preview needs the whole image"
               : !GlobalFilterOf(recipe).empty()
                 ? std::string(GlobalFilterOf(recipe)) + " needs the whole image at once"
               : std::min(reach.x, reach.y) < 0 ? "this filter reads whole lines, so it cannot work in slabs"
                                                : "no slab with its halo fits either";
  }
  if (!fits && (m_Request.hostMemoryLimit || needed > static_cast<double>(UsableMemoryBytes())))
  {
    throw std::runtime_error(
      "'" + m_Request.input.string() + "': " + header.Describe() + " and their result do not fit into " +
      (m_Request.hostMemoryLimit ? "--host-memory-limit" : "this machine's memory") + ", and " + obstacle);
  }
}

void
FileJob::Read()
{
  if (!m_Slabs)
  {
    const QuietLibraries quiet;
    m_Input = m_Reader.Read();
  }
}

void
FileJob::Filter(const Progress & progress)
{
  if (m_Filters.empty())
  {
    m_Output = WithVoxelSize(std::exchange(m_Input, {}), m_Request);
    return;
  }
  m_Started.wait();

  const auto slabs = [this](const auto & visit) {
    ForEachSlab(*m_Slabs,
                [&](const AnyImage & input, std::size_t volume, const Region &) { return visit(input, volume); });
  };
  m_Filters.front().Inspect(m_Slabs ? VolumeParts(slabs) : m_Filters.front().WholeVolumesOf(m_Input));
  m_Writer.CheckHolds(DescribeOutput());
  PlanMemory();
  if (m_Slabs)
  {
    m_Input = {};
    FilterInSlabs(*m_Slabs, progress);
    return;
  }
  FilterInStages(progress);
}

void
FileJob::FilterInStages(const Progress & progress)
{
  const bool               keepsInput = m_Viewer != nullptr;
  const std::vector<Stage> stages = StagesOf(m_Request);
  m_Output = keepsInput ? m_Input : std::exchange(m_Input, {});
  for (std::size_t number = 0; number < stages.size(); ++number)
  {
    FileRecipe & filters = m_Filters[number];
    if (number > 0) // The pixels may have changed the type that the stage before gives.
    {
      filters = FileRecipe(m_Request, stages[number], m_Output, m_MayBecomeReal);
      filters.Inspect(filters.WholeVolumesOf(m_Output));
    }
    const auto report = [&](double share) {
      return progress((static_cast<double>(number) + share) / static_cast<double>(stages.size()));
    };
    m_Output = FilterVolumes(filters, std::exchange(m_Output, {}), !keepsInput || number > 0, report, m_Totals);
  }
}

void
FileJob::ForEachSlab(const Slabs &                                                              slabs,
                     const std::function<bool(const AnyImage &, std::size_t, const Region &)> & visit) const
{
  const ImageFile & header = m_Reader.Header();
  const Region      whole = header.VolumeAt(0).region;
  const Region      output = ResultRegionOf(m_Filters.front().GetRecipe());
  bool              goesOn = true;
  for (std::size_t volume = 0; volume < header.VolumeCount(); ++volume)
  {
    ForEachIndex({ {}, DivideUp(output.Size(), slabs.size) }, [&](const Index & position) {
      const Index  begin = output.begin + position * slabs.size;
      const Region wanted = output.CroppedTo({ begin, begin + slabs.size });
      goesOn = goesOn && visit(m_Reader.ReadPart(volume, wanted.Padded(slabs.halo).CroppedTo(whole)), volume, wanted);
    });
  }
}

void
FileJob::FilterInSlabs(const Slabs & slabs, const Progress & progress)
{
  const ImageFile & header = m_Reader.Header();
  const Region      output = ResultRegionOf(m_Filters.front().GetRecipe());
  const double      total =
    static_cast<double>(header.VolumeCount()) * static_cast<double>(Volume(DivideUp(output.Size(), slabs.size)));

  double done = 0;
  ForEachSlab(slabs, [&](const AnyImage & input, std::size_t volume, const Region & wanted) {
    const AnyImage result = FilterVolume(
      m_Filters.front(), input, volume, [&](double share) { return progress((done + share) / total); }, m_Totals);
    AnyImage part = AnyImage{ result.format, result.dimension, wanted }.Allocated();
    CopyOnHost(result.GetView(), part.GetView());
    part.region = { wanted.begin - output.begin, wanted.end - output.begin };
    m_Writer.WritePart(DescribeOutput(), volume, part);
    ++done;
    return true;
  });
}

Totals
FileJob::Write()
{
  Totals          totals = m_Totals;
  const ImageFile preview =
    m_Viewer != nullptr ? m_Viewer->DrawPreview(m_Request, m_Input, m_Output, totals) : ImageFile();
  const QuietLibraries quiet;
  if (!m_Slabs)
  {
    m_Writer.Write(std::exchange(m_Output, {}));
  }
  if (m_PreviewWriter)
  {
    m_PreviewWriter->Write(preview);
    m_PreviewWriter->Commit();
  }
  totals.warnings = m_Reader.Warnings();
  if (const std::optional<std::string> warning = m_Writer.Commit())
  {
    totals.warnings.push_back(*warning);
  }
  return totals;
}

Totals
FilterFile(const Request & request, const Progress & progress)
{
  FileJob job(request);
  job.Read();
  job.Filter(progress);
  Totals totals = job.Write();
  std::for_each(totals.warnings.begin(), totals.warnings.end(), PrintWarning);
  return totals;
}
} // namespace cudafilters::jobs

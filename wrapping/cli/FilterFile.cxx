#include "wrapping/cli/FilterFile.h"

#include "cuda/runtime/System.h"
#include "wrapping/cli/Viewer.h"
#include "wrapping/cli/files/ImageReader.h"
#include "wrapping/cli/files/ImageWriter.h"

namespace cudafilters::cli
{
namespace
{
/** A slab, its result, that result cut to size and read back, and for the CPU two images of doubles in between. */
std::size_t
SlabBytesPerPixel(const Format & format)
{
  return 4 * format.Bytes() + 2 * sizeof(double);
}

/** How each volume is cut, so that a part and its halo fit into memory. */
struct Slabs
{
  Extent size;
  Extent halo;
};

/** Slabs are cut along the slowest axes first, where the file's pixels lie together. */
std::optional<Slabs>
ChooseSlabs(const AnyImage & volume, const Extent & reach, std::size_t limit)
{
  const Extent whole = volume.region.Size();
  const auto   pixels = static_cast<std::int64_t>(limit / SlabBytesPerPixel(volume.format));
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
FilterInSlabs(Job &               job,
              const Slabs &       slabs,
              const ImageReader & reader,
              const ImageWriter & writer,
              const Progress &    progress)
{
  const ImageFile & header = reader.Header();
  const Region      whole = header.VolumeAt(0).region;
  const Region &    output = job.OutputRegion();
  const Extent      counts = DivideUp(output.Size(), slabs.size);
  const double      total = static_cast<double>(header.VolumeCount()) * static_cast<double>(Volume(counts));

  double done = 0;
  for (std::size_t volume = 0; volume < header.VolumeCount(); ++volume)
  {
    ForEachIndex({ {}, counts }, [&](const Index & position) {
      const Index    begin = output.begin + position * slabs.size;
      const Region   wanted = output.CroppedTo({ begin, begin + slabs.size });
      const AnyImage result = job.FilterVolume(reader.ReadPart(volume, wanted.Padded(slabs.halo).CroppedTo(whole)),
                                               [&](double share) { return progress((done + share) / total); });
      AnyImage       part = AnyImage{ result.format, result.dimension, wanted }.Allocated();
      CopyOnHost(result.GetView(), part.GetView());
      part.region = { wanted.begin - output.begin, wanted.end - output.begin };
      writer.WritePart(header.CroppedTo(output), volume, part);
      ++done;
    });
  }
}

/** None if the image is filtered whole. Throws if neither fits. */
std::optional<Slabs>
PlanMemory(const Request & request, const Job & job, const ImageReader & reader, const ImageWriter & writer)
{
  const ImageFile & header = reader.Header();
  const double      needed = 2 * header.Bytes();
  const std::size_t limit = request.hostMemoryLimit.value_or(UsableMemoryBytes() / 2);
  if (needed <= static_cast<double>(limit))
  {
    return std::nullopt;
  }

  std::string obstacle = "only an uncompressed .mha or .mhd can be filtered in slabs, into another";
  if (reader.CanReadParts() && writer.CanWriteParts())
  {
    const Extent reach = job.Reach();
    if (const auto slabs = ChooseSlabs(header.VolumeAt(0), reach, limit); slabs && request.preview.empty())
    {
      return slabs;
    }
    obstacle = !request.preview.empty()         ? "--preview needs the whole image"
               : std::min(reach.x, reach.y) < 0 ? "this filter reads whole lines, so it cannot work in slabs"
                                                : "no slab with its halo fits either";
  }
  if (!request.hostMemoryLimit && needed <= static_cast<double>(UsableMemoryBytes()))
  {
    return std::nullopt;
  }
  throw std::runtime_error(
    "'" + request.input.string() + "': " + header.Describe() + " and their result do not fit into " +
    (request.hostMemoryLimit ? "--host-memory-limit" : "this machine's memory") + ", and " + obstacle);
}
} // namespace

Totals
FilterFile(const Request & request, const Progress & progress)
{
  const ImageWriter          writer(request.output);
  std::optional<ImageWriter> previewWriter;
  const Viewer *             viewer = nullptr;
  if (!request.preview.empty())
  {
    const std::filesystem::path preview = weakly_canonical(absolute(request.preview));
    if (preview == weakly_canonical(absolute(request.input)) || preview == weakly_canonical(absolute(request.output)))
    {
      throw std::invalid_argument("--preview " + request.preview.string() + ": that is the input or the output");
    }
    previewWriter.emplace(request.preview);
    viewer = &LoadViewer("--preview");
  }

  const std::future<void> started = StartDevice(request);
  const ImageReader       reader(request.input, request.series);
  Job                     job(request, reader.Header());
  writer.CheckHolds(reader.Header().CroppedTo(job.OutputRegion()));
  if (const std::optional<Slabs> slabs = PlanMemory(request, job, reader, writer))
  {
    started.wait();
    FilterInSlabs(job, *slabs, reader, writer, progress);
  }
  else
  {
    const ImageFile input = reader.Read();
    started.wait();
    const ImageFile output = job.FilterVolumes(input, progress);
    writer.Write(output);
    if (previewWriter)
    {
      previewWriter->Write(viewer->DrawPreview(request, input, output, job.GetTotals()));
      previewWriter->Commit();
    }
  }
  writer.Commit();
  return job.GetTotals();
}
} // namespace cudafilters::cli

#ifndef cudafilters_Request_h
#define cudafilters_Request_h

#include "cuda/runtime/Settings.h"
#include "wrapping/catalog/Table.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"

#include <filesystem>
#include <future>

namespace cudafilters::jobs
{
using namespace files; // NOLINT(google-build-using-namespace)

/** The values that a picture shows from black to white. */
struct GreyWindow
{
  double width = 1;
  double level = 0;
};

/** What the user asked for one input file: the filters, the output and the options. */
struct Request
{
  /** The filters, in the order in which they run. Their kernels and masks are still the names of files. */
  std::vector<Call> calls;

  std::filesystem::path      input;
  std::filesystem::path      output;
  std::string                series;
  UnevenSlices               unevenSlices = UnevenSlices::Refuse;
  Picks                      picks;
  std::optional<std::size_t> hostMemoryLimit;
  WriteOptions               writing;

  /** For `convert`: what the output's header is to say, whatever the input's does. */
  Argument voxelSize;

  /** For a Zarr store: the address of a Dask cluster. */
  std::string scheduler;

  std::filesystem::path      preview;
  std::optional<std::size_t> previewChannel;

  /** The index of the large picture's slice, or those of a pixel that all three pictures pass through. */
  std::vector<std::int64_t> previewSlice;
  std::optional<GreyWindow> window;

  std::optional<DeviceMode> device;
  bool                      keepAlpha = false;
  bool                      verify = false;
  bool                      quiet = false;
  bool                      force = false;
  bool                      isViewed = false;

  /** The filter's command, "chain", or without filters "convert". */
  std::string
  Name() const;

  /** Cropping and converting keep the indices of a palette too, unless the result is only to be looked at. */
  bool
  TakesLabels() const;

  /** Whether the result is in the input's unit. */
  bool
  KeepsUnits() const;
};

/** Starts CUDA in the background, unless the request is for the CPU. */
std::future<void>
StartDevice(const Request & request);

/** Opens the input. For a filter of masks or labels, a picture with a palette is read as its indices. */
ImageReader
OpenInput(const Request & request);

/** For a request of `n4`: the same with `bias-field`. */
Request
ForBiasField(Request request);

/** The option --voxel-size. */
constexpr Key<Lengths> VoxelSize("voxel-size");

/** The image with the request's voxel size, if that has one. */
ImageFile
WithVoxelSize(ImageFile image, const Request & request);

/** Such as "step 2 (median)", for a position that counts from zero. */
std::string
NameOfCall(std::size_t position, std::string_view command);
} // namespace cudafilters::jobs

#endif

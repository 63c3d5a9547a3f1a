// cudafilters._native, which is internal to the package.
#include "wrapping/python/Interpreter.h"
#include "wrapping/python/Job.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <regex>

namespace cudafilters::python
{
namespace
{
namespace nb = nanobind;

using HostInput = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using HostOutput = nb::ndarray<nb::c_contig, nb::device::cpu>;
using DeviceArray = nb::ndarray<nb::ro, nb::c_contig>; // The caller checks where it lies, which may be managed memory.
using Bytes = nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<1>>;

/** x, y, z. */
template <typename T>
using Axes = std::array<T, 3>;

template <typename T>
Axes<T>
ToAxes(const Triple<T> & triple)
{
  return { triple.x, triple.y, triple.z };
}

template <typename T>
Triple<T>
FromAxes(const Axes<T> & axes)
{
  return { axes[0], axes[1], axes[2] };
}

/** Messages name the command's options and filters. */
std::string
InPythonTerms(const std::string & message)
{
  static const std::regex dashes("--(?=[a-z])");
  static const std::regex recursive("recursive-gaussian");
  return std::regex_replace(std::regex_replace(message, dashes, ""), recursive, "recursive_gaussian");
}

void
Translate(const std::exception_ptr & thrown, void * /*payload*/)
{
  const auto raise = [](PyObject * type, const std::exception & error) {
    PyErr_SetString(type, InPythonTerms(OneLine(error)).c_str());
  };
  try
  {
    std::rethrow_exception(thrown);
  }
  catch (const std::invalid_argument & error)
  {
    raise(PyExc_ValueError, error);
  }
  catch (const itk::MemoryAllocationError & error)
  {
    raise(PyExc_MemoryError, error);
  }
  catch (const itk::ExceptionObject & error)
  {
    raise(PyExc_RuntimeError, error);
  }
}

PixelType
ParsePixelType(const std::string & name)
{
  for (int number = 0; number <= static_cast<int>(PixelType::Float64); ++number)
  {
    if (NameOf(static_cast<PixelType>(number)) == name)
    {
      return static_cast<PixelType>(number);
    }
  }
  throw nb::type_error(
    ("cannot filter " + name + " pixels, only bool, integers and real numbers of up to 64 bits").c_str());
}

template <typename TArray>
void *
PixelsOf(const TArray & array, std::size_t bytes)
{
  if (array.nbytes() != bytes)
  {
    throw std::invalid_argument("an array's size does not match its description");
  }
  return const_cast<void *>(static_cast<const void *>(array.data()));
}

Bytes
RunOnHost(Job & job, const HostInput & input, const std::optional<HostOutput> & output)
{
  const std::size_t bytes = job.Output().GetView().Bytes();
  const void *      from = PixelsOf(input, job.Input().GetView().Bytes());
  void *            to = output ? PixelsOf(*output, bytes) : nullptr;

  std::exception_ptr interruption;
  const auto         isInterrupted = [&] {
    const nb::gil_scoped_acquire gil;
    try
    {
      CheckForInterruption();
    }
    catch (const nb::python_error &)
    {
      interruption = std::current_exception();
    }
    return interruption != nullptr;
  };

  auto pixels = std::make_unique<Block>();
  try
  {
    const WithoutGil released;
    *pixels = job.RunOnHost(from, to, isInterrupted);
  }
  catch (const itk::ExceptionObject &)
  {
    if (!interruption)
    {
      throw;
    }
  }
  if (interruption)
  {
    std::rethrow_exception(interruption);
  }

  void * data = pixels->get();
  return { data, { bytes }, nb::capsule(pixels.release(), [](void * block) noexcept {
             delete static_cast<Block *>(block);
           }) };
}

void
RunOnDevice(Job &               job,
            const DeviceArray & input,
            const DeviceArray & output,
            const DeviceArray & scratch,
            std::uintptr_t      stream)
{
  const WithoutGil released;
  job.RunOnDevice(PixelsOf(input, job.Input().GetView().Bytes()),
                  PixelsOf(output, job.Output().GetView().Bytes()),
                  PixelsOf(scratch, job.ScratchBytes()),
                  reinterpret_cast<Stream>(stream)); // NOLINT(performance-no-int-to-ptr)
}

void
BindOptions(nb::module_ & module)
{
  nb::enum_<Filter>(module, "Filter")
    .value("Median", Filter::Median)
    .value("Rank", Filter::Rank)
    .value("Mean", Filter::Mean)
    .value("BoxMean", Filter::BoxMean)
    .value("Noise", Filter::Noise)
    .value("DiscreteGaussian", Filter::DiscreteGaussian)
    .value("RecursiveGaussian", Filter::RecursiveGaussian)
    .value("SmoothingRecursiveGaussian", Filter::SmoothingRecursiveGaussian)
    .value("Convolution", Filter::Convolution)
    .value("NeighborhoodOperator", Filter::NeighborhoodOperator)
    .value("Dilate", Filter::GrayscaleDilate)
    .value("Erode", Filter::GrayscaleErode)
    .value("Opening", Filter::GrayscaleMorphologicalOpening)
    .value("Closing", Filter::GrayscaleMorphologicalClosing)
    .value("WhiteTopHat", Filter::WhiteTopHat)
    .value("BlackTopHat", Filter::BlackTopHat)
    .value("Gradient", Filter::MorphologicalGradient)
    .value("FunctionDilate", Filter::GrayscaleFunctionDilate)
    .value("FunctionErode", Filter::GrayscaleFunctionErode);
  nb::enum_<Shape>(module, "Shape").value("ball", Shape::Ball).value("box", Shape::Box).value("cross", Shape::Cross);

  nb::class_<FilterSettings>(module, "Settings")
    .def_rw("filter", &FilterSettings::filter)
    .def_rw("rank", &FilterSettings::rank)
    .def_rw("direction", &FilterSettings::direction)
    .def_rw("order", &FilterSettings::order)
    .def_rw("normalize", &FilterSettings::normalize)
    .def_rw("valid", &FilterSettings::validRegionOnly)
    .def_rw("safe_border", &FilterSettings::safeBorder)
    .def("set_kernel",
         [](FilterSettings &                                                              settings,
            const nb::ndarray<const double, nb::ndim<3>, nb::c_contig, nb::device::cpu> & values) {
           const auto size =
             Convert<std::int64_t>(Triple<std::size_t>{ values.shape(2), values.shape(1), values.shape(0) });
           settings.kernel = Kernel{ size, { values.data(), values.data() + values.size() } };
         });
  nb::class_<Options>(module, "Options")
    .def(nb::init<>())
    .def_rw("settings", &Options::settings)
    .def_rw("radius", &Options::radius)
    .def_rw("sigma", &Options::sigma)
    .def_rw("shape", &Options::shape)
    .def_rw("kernel_name", &Options::kernelName)
    .def_rw("boundary", &Options::boundary)
    .def_rw("foreground", &Options::foreground)
    .def_rw("background", &Options::background);
}

void
BindJob(nb::module_ & module)
{
  const auto construct = [](Job *                              job,
                            const std::vector<Options> &       steps,
                            const std::string &                type,
                            int                                channels,
                            int                                dimension,
                            const Axes<std::int64_t> &         size,
                            const Axes<double> &               spacing,
                            const std::optional<std::string> & device) {
    const AnyImage image{ { ParsePixelType(type), channels }, dimension, { {}, FromAxes(size) }, FromAxes(spacing) };
    new (job) Job(steps, image, device ? std::optional(ParseDeviceMode(*device)) : std::nullopt);
  };

  nb::class_<RunReport>(module, "RunReport")
    .def_ro("ran_on_gpu", &RunReport::ranOnGpu)
    .def_ro("detail", &RunReport::detail)
    .def_ro("tiles", &RunReport::tiles)
    .def_ro("uploaded_bytes", &RunReport::uploadedBytes)
    .def_ro("downloaded_bytes", &RunReport::downloadedBytes);
  nb::class_<Job>(module, "Job")
    .def("__init__",
         construct,
         nb::arg("steps"),
         nb::arg("type"),
         nb::arg("channels"),
         nb::arg("dimension"),
         nb::arg("size"),
         nb::arg("spacing"),
         nb::arg("device").none())
    .def("warnings",
         [](const Job & job) {
           std::vector<std::string> warnings = job.Warnings();
           std::transform(warnings.begin(), warnings.end(), warnings.begin(), InPythonTerms);
           return warnings;
         })
    .def("output_region",
         [](const Job & job) {
           const Region region = job.Output().region;
           return std::pair(ToAxes(region.begin), ToAxes(region.end));
         })
    .def("reach", [](const Job & job) { return ToAxes(job.Reach()); })
    .def("run_on_host", RunOnHost, nb::arg("input").noconvert(), nb::arg("output").noconvert().none())
    .def("scratch_bytes", &Job::ScratchBytes, nb::call_guard<WithoutGil>())
    .def("run_on_device", RunOnDevice)
    .def("last_run", &Job::LastRun, nb::rv_policy::copy);
}

void
BindRuntime(nb::module_ & module)
{
  nb::class_<DeviceInfo>(module, "DeviceInfo")
    .def_ro("problem", &DeviceInfo::problem)

    .def_ro("name", &DeviceInfo::name)
    .def_ro("compute_capability", &DeviceInfo::computeCapability)
    .def_ro("memory_bytes", &DeviceInfo::memoryBytes);
  module.def("device_info", GetDeviceInfo, nb::rv_policy::copy, nb::call_guard<WithoutGil>());
  module.def("get_card", GetCard);
  module.def("set_card", SetCard, nb::call_guard<WithoutGil>());
  module.def("set_memory_limit", [](const std::string & limit) { SetMemoryLimit(ParseByteCount(limit)); });
  module.def("release_memory", ReleaseMemory, nb::call_guard<WithoutGil>());
  module.attr("version") = CUDAFILTERS_VERSION;
}
} // namespace
} // namespace cudafilters::python

NB_MODULE(_native, module) // NOLINT(performance-unnecessary-value-param)
{
  nanobind::register_exception_translator(cudafilters::python::Translate);
  cudafilters::python::WatchForExit();
  cudafilters::python::BindOptions(module);
  cudafilters::python::BindJob(module);
  cudafilters::python::BindRuntime(module);
}

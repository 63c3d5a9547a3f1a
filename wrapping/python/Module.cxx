// cudafilters._native, which is internal to the package.
#include "itkCudaFilterBase.h"
#include "itkCudaWork.h"
#include "wrapping/catalog/Errors.h"
#include "wrapping/catalog/TypedCatalog.h"
#include "wrapping/catalog/entries/Untyped.h"
#include "wrapping/files/UncompressedCopy.h"
#include "wrapping/python/Arguments.h"
#include "wrapping/python/Interpreter.h"
#include "wrapping/python/Job.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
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
  catch (const itk::InvalidArgumentError & error)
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
  if (const std::optional<PixelType> type = PixelTypeNamed(name))
  {
    return *type;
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

template <typename TArray>
std::vector<const void *>
PixelsOfInputs(const Job & job, const std::vector<TArray> & arrays)
{
  std::vector<const void *> pixels(job.InputCount());
  for (Slot slot = 0; slot < pixels.size(); ++slot)
  {
    pixels[slot] = PixelsOf(arrays.at(slot), job[slot].GetView().Bytes());
  }
  return pixels;
}

/** Calls `work` without the GIL, and gives it the test for an interruption. */
template <typename TWork>
void
Interruptibly(TWork work)
{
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

  try
  {
    const WithoutGil released;
    work(isInterrupted);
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
}

/** The caller keeps alive what `allocate` returns. */
std::map<std::string, std::vector<double>>
TryOnGpu(Job & job, const std::vector<HostInput> & inputs, const std::string & className, const nb::callable & allocate)
{
  const std::vector<const void *> from = PixelsOfInputs(job, inputs);
  const auto                      to = [&] {
    const nb::gil_scoped_acquire gil;
    return PixelsOf(nb::cast<HostOutput>(allocate(), false), job.Output().GetView().Bytes());
  };
  std::map<std::string, std::vector<double>> measures;
  Interruptibly([&](const auto & isInterrupted) {
    for (const auto & [name, values] : job.TryOnGpu(from, className, to, isInterrupted))
    {
      measures[std::string(name)].assign(values.begin(), values.end());
    }
  });
  return measures;
}

Bytes
RunOnHost(Job & job, const std::vector<HostInput> & inputs, const std::optional<HostOutput> & output)
{
  const std::size_t               bytes = job.Output().GetView().Bytes();
  const std::vector<const void *> from = PixelsOfInputs(job, inputs);
  void *                          to = output ? PixelsOf(*output, bytes) : nullptr;

  auto pixels = std::make_unique<Block>();
  Interruptibly([&](const auto & isInterrupted) { *pixels = job.RunOnHost(from, to, isInterrupted); });
  void * data = pixels->get();
  return { data, { bytes }, nb::capsule(pixels.release(), [](void * block) noexcept {
             delete static_cast<Block *>(block);
           }) };
}

/** The caller vouches for the sizes behind these addresses. Asking its arrays would take as long as the launch. */
void
RunOnDevice(Job &                               job,
            const std::vector<std::uintptr_t> & inputs,
            std::uintptr_t                      output,
            std::uintptr_t                      scratch,
            std::uintptr_t                      stream)
{
  const auto at = [](std::uintptr_t address) {
    return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
  };
  std::vector<const void *> sources(inputs.size());
  std::transform(inputs.begin(), inputs.end(), sources.begin(), at);
  const WithoutGil released;
  job.RunOnDevice(sources, at(output), at(scratch), static_cast<Stream>(at(stream)));
}

/** Of an array of three axes and then channels, which keeps the pixels. */
AnyImage
Borrowed(const HostInput & array, const std::string & type)
{
  const auto size = [&](std::size_t axis) { return static_cast<std::int64_t>(array.shape(axis)); };
  AnyImage   image{ { ParsePixelType(type), static_cast<int>(size(3)) }, 3, { {}, { size(2), size(1), size(0) } } };
  image.pixels = Block(Block(), static_cast<std::byte *>(PixelsOf(array, image.GetView().Bytes())));
  return image;
}

/** `witness` has the members of its namesake; its `show` yields arrays for Borrowed. */
Slot
AddForUser(Job &               job,
           const std::string & function,
           const nb::dict &    arguments,
           const Slots &       operands,
           nb::handle          witness)
{
  const auto show = [&](Slot slot, const PartVisitor & visit) {
    for (const nb::handle part : witness.attr("show")(slot))
    {
      if (!visit(Borrowed(nb::cast<HostInput>(part, false), NameOf(job[slot].format.type))))
      {
        return;
      }
    }
  };
  return job.AddForUser(ToCall(function, arguments),
                        operands,
                        { show, [&] { return nb::cast<bool>(witness.attr("are_inputs_finite")()); } });
}

/** An array has no place: each filter that it passes finds its first pixel at the origin. */
Slot
MoveToOrigin(Job & job, Slot slot)
{
  const AnyImage image = job[slot];
  const Grid     grid{ { {}, image.region.Size() }, image.spacing };
  return image.GetGrid() == grid
           ? slot
           : entry::AppendRearrange(job, slot, { 0, 1, 2 }, Index{} - image.region.begin, { image.dimension, grid });
}

/** The members that write the recipe. */
void
BindRecipe(nb::module_ & module, nb::class_<Job> & job)
{
  nb::enum_<Operation>(module, "Operation")
    .value("add", Operation::Add)
    .value("subtract", Operation::Subtract)
    .value("multiply", Operation::Multiply)
    .value("divide", Operation::Divide)
    .value("bitwise_and", Operation::And)
    .value("bitwise_or", Operation::Or)
    .value("bitwise_xor", Operation::Xor)
    .value("float16", Operation::RoundToHalf)
    .value("bfloat16", Operation::RoundToBfloat)
    .value("less", Operation::Less)
    .value("less_equal", Operation::LessOrEqual)
    .value("equal", Operation::Equal)
    .value("not_equal", Operation::NotEqual);
  module.def("table", DescribeTable);
  module.def(
    "is_finite",
    [](const HostInput & array, const std::string & type) { return IsFinite(Borrowed(array, type)); },
    nb::arg("array").noconvert(),
    nb::arg("type"));
  module.def("gives_labels",
             [](const std::string & function) { return CommandOf(function).filters.front()->gives == Gives::Labels; });
  module.def("spans_all_axes",
             [](const std::string & function) { return CommandOf(function).filters.front()->span != Span::Given; });

  job.def("add", AddForUser)
    .def("declare",
         [](Job & self, Slot image, bool isMask) { self.Declare(image, isMask ? Meaning::Mask : Meaning::Labels); })
    .def("place_input", [](Job & self, Slot input, Slot like) { self.PlaceInput(input, like); })
    .def("move_to_origin", MoveToOrigin)
    .def("grid_of", [](const Job & self, Slot image) { return FieldsOf(self[image].GetGrid()); })
    .def("add_class",
         [](Job & self, const std::string & name, const nb::dict & arguments, const Slots & operands) {
           return self.Add(ToCallOfClass(name, arguments), operands);
         })
    .def("cast",
         [](Job & self, Slot image, const std::string & type) { return self.Cast(image, ParsePixelType(type)); })
    .def("constant",
         [](Job & self, const std::string & type, nb::handle number) {
           return self.Constant(ParsePixelType(type), ToNumber("an operand", number));
         })
    .def("combine", [](Job & self, Operation operation, Slot a, Slot b) { return self.Combine(operation, a, b); })
    .def("type_of", [](const Job & self, Slot image) { return NameOf(self[image].format.type); })
    .def("set_result", [](Job & self, Slot image) { self.SetResult(image); });
}

void
BindJob(nb::module_ & module)
{
  const auto construct = [](Job *                                            job,
                            const std::vector<std::pair<std::string, int>> & formats,
                            nb::handle                                       grid,
                            const std::optional<std::string> &               device,
                            bool                                             isCalibrated,
                            std::optional<Slot>                              shown) {
    const auto [dimension, place] = ToReference(grid);
    Images inputs;
    for (const auto & [type, channels] : formats)
    {
      inputs.push_back(
        { { ParsePixelType(type), channels }, dimension, place.region, place.spacing, nullptr, place.placement });
    }
    new (job) Job(inputs,
                  { isCalibrated ? std::optional(1.0) : std::nullopt, std::nullopt, shown },
                  device ? std::optional(ParseDeviceMode(*device)) : std::nullopt);
  };

  nb::class_<RunReport>(module, "RunReport")
    .def_ro("ran_on_gpu", &RunReport::ranOnGpu)
    .def_ro("detail", &RunReport::detail)
    .def_ro("tiles", &RunReport::tiles)
    .def_ro("uploaded_bytes", &RunReport::uploadedBytes)
    .def_ro("downloaded_bytes", &RunReport::downloadedBytes);
  nb::class_<Job> jobs(module, "Job");
  BindRecipe(module, jobs);
  jobs
    .def("__init__",
         construct,
         nb::arg("formats"),
         nb::arg("grid"),
         nb::arg("device").none(),
         nb::arg("is_calibrated") = true,
         nb::arg("shown") = nb::none())
    .def("warnings",
         [](const Job & job) {
           std::vector<std::string> warnings = job.Warnings();
           std::transform(warnings.begin(), warnings.end(), warnings.begin(), InPythonTerms);
           return warnings;
         })
    .def("output_grid", [](const Job & job) { return FieldsOf(job.Output().GetGrid()); })
    .def("reach", [](const Job & job) { return ToAxes(ReachOf(job)); })
    .def("global_filter", [](const Job & job) { return std::string(GlobalFilterOf(job)); })
    .def("measures", &Job::GetMeasures)
    .def("run_on_host", RunOnHost, nb::arg("inputs").noconvert(), nb::arg("output").noconvert().none())
    .def("try_on_gpu", TryOnGpu, nb::arg("inputs").noconvert(), nb::arg("class_name"), nb::arg("allocate"))
    .def("scratch_bytes", &Job::ScratchBytes, nb::call_guard<WithoutGil>())
    .def("run_on_device", RunOnDevice)
    .def("last_run", &Job::LastRun, nb::rv_policy::copy);
}

/** The first filter reports any problem. */
void
WarmUp()
{
  try
  {
    if (GetDefaultDeviceMode() != DeviceMode::Cpu)
    {
      GetDeviceInfo();
    }
  }
  catch (const std::invalid_argument &) // NOLINT(bugprone-empty-catch)
  {}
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
  module.def("warm_up", WarmUp, nb::call_guard<WithoutGil>());
  module.def("keep_cuda_out_of_this_process", KeepCudaOutOfThisProcess);
  module.def("get_card", GetCard);
  module.def("set_card", SetCard, nb::call_guard<WithoutGil>());
  module.def("set_memory_limit", [](const std::string & limit) { SetMemoryLimit(ParseByteCount(limit)); });
  module.def("release_memory", ReleaseMemory, nb::call_guard<WithoutGil>());
  module.def("demands_gpu", [] { return GetDefaultDeviceMode() == DeviceMode::Gpu; });
  module.def("log_cpu_run",
             [](const std::string & name, const std::string & reason) { LogRun(name, { false, reason }); });
  module.attr("version") = CUDAFILTERS_VERSION;
}

/** Paths are the system's bytes. */
void
BindFiles(nb::module_ & module)
{
  using files::UncompressedCopy;
  const auto pathOf = [](const nb::bytes & name) { return files::Path(std::string(name.c_str(), name.size())); };
  nb::class_<UncompressedCopy>(module, "UncompressedCopy")
    .def("name", [](const UncompressedCopy & twin) { return nb::bytes(twin.Name().string().c_str()); })
    .def("deflate", &UncompressedCopy::Deflate, nb::call_guard<WithoutGil>());
  module.def("twin_for_reading", [pathOf](const nb::bytes & name, std::uint64_t pixelBytes) {
    const files::Path path = pathOf(name);
    const WithoutGil  released;
    return UncompressedCopy::ForReading(path, pixelBytes);
  });
  module.def(
    "twin_for_writing",
    [pathOf](
      const nb::bytes & name, bool isCompressed, int level, const std::string & compressor, std::uint64_t pixelBytes) {
      return UncompressedCopy::ForWriting(pathOf(name), { isCompressed, level, compressor }, pixelBytes);
    });
}
} // namespace
} // namespace cudafilters::python

NB_MODULE(_native, module) // NOLINT(performance-unnecessary-value-param)
{
  nanobind::register_exception_translator(cudafilters::python::Translate);
  cudafilters::python::WatchForExit();
  cudafilters::python::BindJob(module);
  cudafilters::python::BindRuntime(module);
  cudafilters::python::BindFiles(module);
}

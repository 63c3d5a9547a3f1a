// Runs the plans of Steps.cxx on arrays in host memory.
#include "cuda/executor/KernelTimes.h"
#include "cuda/runtime/BackgroundWork.h"
#include "cuda/runtime/Device.h"
#include "cuda/runtime/System.h"
#include "detail/itkCudaHostPixels.h"
#include "detail/itkCudaWork.h"
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/host/HeapFlood.h"
#include "wrapping/python/Interpreter.h"
#include "wrapping/python/Steps.h"

namespace cudafilters::python
{
namespace
{
/** Its rows are contiguous, and follow each other in memory. Python vouches that a result's array may be written. */
using Rows = nb::ndarray<nb::ro, nb::ndim<3>, nb::device::cpu>;
using PlansWithRows = std::vector<std::pair<Plan, Rows>>;

View
ViewOfRows(const Plan & plan, const Rows & rows)
{
  View         view = View::Interleaved(const_cast<void *>(rows.data()), plan->format, plan->domain);
  const Extent size = plan->domain.Size();
  if (!(Convert<std::int64_t>(Triple<std::size_t>{ rows.shape(2), rows.shape(1), rows.shape(0) }) == size) ||
      rows.itemsize() != plan->format.Bytes() || (size.x > 1 && rows.stride(2) != 1))
  {
    throw std::invalid_argument("an array does not match its plan");
  }
  view.stride.y = size.y > 1 ? rows.stride(1) : size.x;
  view.stride.z = size.z > 1 ? rows.stride(0) : view.stride.y * size.y;
  return view;
}

std::pair<Plans, std::vector<View>>
SplitPlansAndViews(const PlansWithRows & pairs)
{
  std::pair<Plans, std::vector<View>> both;
  for (const auto & [plan, rows] : pairs)
  {
    both.first.push_back(plan);
    both.second.push_back(ViewOfRows(plan, rows));
  }
  return both;
}

/** A download would meet new pages one at a time, with all its threads waiting for the same one. */
std::vector<View>
WithPagesReady(const std::vector<View> & views)
{
  constexpr std::size_t pieceBytes = std::size_t{ 4 } << 20;
  for (const View & view : views)
  {
    const auto spanned = static_cast<std::size_t>(view.AddressOf(view.region.end - Index{ 1, 1, 1 }) - view.data);
    if (pieceBytes < spanned && spanned < 2 * view.Bytes())
    {
      BackgroundWork(spanned, pieceBytes, [&](std::size_t begin, std::size_t end) {
        PreparePages(view.data + begin, end - begin);
      }).Finish();
    }
  }
  return views;
}

/** The report says why if the library has to do the work, which takes it so many seconds. */
auto
TryPlansOnGpu(const std::string & name, double seconds, const PlansWithRows & sources, const PlansWithRows & results)
{
  const auto inputs = SplitPlansAndViews(sources);
  const auto outputs = SplitPlansAndViews(results);
  RunReport  report;
  RunInterruptibly([&](const Progress & progress) {
    Work work{ name,  std::nullopt, {},     [&] { return WithPagesReady(outputs.second); }, Aborting(progress),
               [] {}, {},           seconds };
    work.describe = [&] {
      const Graph graph(inputs.first, outputs.first);
      return Work::OnGpu{ graph, inputs.second, graph.WholeResults() };
    };
    report = Perform(work);
  });
  return ToTuple(report);
}

/** Answers quickly, so that no plan is made in vain. It may start CUDA. */
std::string
FindReasonForCpu(double seconds)
{
  if (const DeviceMode mode = GetDefaultDeviceMode(); mode != DeviceMode::Auto)
  {
    return mode == DeviceMode::Cpu ? "the device mode is cpu" : "";
  }
  const std::string_view reason = FindReasonNotToStart(seconds);
  return reason.empty() ? GetDeviceInfo().problem : std::string(reason);
}

template <typename... T>
using Flat = nb::ndarray<T..., nb::ndim<1>, nb::c_contig, nb::device::cpu>;

void
FloodAsScikitImage(const Flat<const double> &        levels,
                   const Flat<const std::int64_t> &  markers,
                   const std::vector<std::int64_t> & neighbors,
                   const Flat<std::int8_t> &         isOpen,
                   const Flat<> &                    labels,
                   bool                              drawsLines)
{
  const HeapFlood flood{ levels.data(), { markers.data(), markers.data() + markers.size() },
                         neighbors,     isOpen.data(),
                         labels.data(), labels.itemsize(),
                         drawsLines };
  RunInterruptibly([&](const Progress & progress) { flood.Run([&] { Aborting(progress)(0); }); });
}
} // namespace

void
BindStepRuns(nb::module_ & module)
{
  module.def("try_plans_on_gpu", TryPlansOnGpu);
  module.def("flood_as_skimage", FloodAsScikitImage);
  module.def("find_reason_for_cpu", FindReasonForCpu, nb::call_guard<WithoutGil>());
  module.def("time_kernels", [](const PlansWithRows & sources, const PlansWithRows & results, int runs) {
    const auto [inputs, inputViews] = SplitPlansAndViews(sources);
    const auto [outputs, outputViews] = SplitPlansAndViews(results);
    return TimeKernels(Graph(inputs, outputs), inputViews, outputViews, runs);
  });
  nb::class_<SpecialValues>(module, "SpecialValues")
    .def_ro("has_nan", &SpecialValues::hasNan)
    .def_ro("has_infinity", &SpecialValues::hasInfinity)
    .def_ro("has_both_zeros", &SpecialValues::hasZerosOfBothSigns)
    .def_ro("has_negative_zero", &SpecialValues::hasNegativeZero);
  module.def("find_special_values", [](const Plan & source, const Rows & rows) {
    const View       view = ViewOfRows(source, rows);
    const WithoutGil released;
    return FindSpecialValues(view);
  });
  module.def("find_range", [](const Plan & source, const Rows & rows) {
    const View       view = ViewOfRows(source, rows);
    const WithoutGil released;
    return std::pair<double, double>(FindRange(view));
  });
}
} // namespace cudafilters::python

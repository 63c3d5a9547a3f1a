// Runs recipes, on arrays in host memory or on the device.
#include "cuda/executor/ResidentRun.h"
#include "cuda/runtime/Device.h"
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/python/Arguments.h"
#include "wrapping/python/Interpreter.h"

namespace cudafilters::python
{
namespace
{
using HostOutput = nb::ndarray<nb::c_contig, nb::device::cpu>;

Images
InputsOf(const Recipe & recipe, const std::vector<HostInput> & arrays)
{
  Images inputs;
  for (Slot slot = 0; slot < recipe.InputCount(); ++slot)
  {
    inputs.push_back(WithPixels(recipe[slot], arrays.at(slot)));
  }
  return inputs;
}

/** Returns the result's pixels, the report, the measures that users see, and all measures. The pixels are those of
 * `output`, if that is given. */
auto
RunOnHostArrays(const UserRecipe &                recipe,
                const std::vector<HostInput> &    arrays,
                const std::optional<HostOutput> & output,
                std::optional<DeviceMode>         mode)
{
  const AnyImage & result = recipe[recipe.Result()];
  const Images     inputs = InputsOf(recipe, arrays);
  const Block      target = output ? WithPixels(result, *output).pixels : Block();

  std::vector<std::pair<std::string, double>> measures;
  const auto                                  note = [&](std::string_view name, Number value) {
    measures.emplace_back(name, static_cast<double>(value));
  };
  Outcome outcome;
  RunInterruptibly([&](const Progress & progress) { outcome = Run(recipe, inputs, { mode, progress, target, note }); });

  return std::tuple(ToBytes(outcome.image), ToTuple(outcome.report), measures, ToColumns(outcome.measures));
}

/** As catalog::TryOnGpu. The caller keeps alive the array that `allocate` returns. */
auto
TryHostArraysOnGpu(const UserRecipe &             recipe,
                   const std::vector<HostInput> & arrays,
                   const std::string &            className,
                   const nb::callable &           allocate)
{
  const Images inputs = InputsOf(recipe, arrays);
  const auto   target = [&] {
    const nb::gil_scoped_acquire gil;
    return WithPixels(recipe[recipe.Result()], nb::cast<HostOutput>(allocate(), false)).pixels;
  };
  Outcome attempt;
  RunInterruptibly([&](const Progress & progress) { attempt = TryOnGpu(recipe, inputs, className, target, progress); });

  return std::pair(ToTuple(attempt.report), ToColumns(attempt.measures));
}

/** A recipe that is planned once, and then launched any number of times on the caller's device memory. */
struct Launcher
{
  /** Starts CUDA. */
  explicit Launcher(const UserRecipe & recipe)
    : className(ClassNameOf(recipe))
  {
    const DeviceScope scope(DeviceScope::Memory::Callers);
    run = std::make_unique<ResidentRun>(MakeGraph(recipe));
    report = { true, run->Algorithms(), 1 };
  }

  /** Only enqueues, unless a step may refuse its pixels. The caller vouches for the sizes behind the addresses, since
   * asking its arrays would take as long as the launch. `scratch` has room to be aligned. */
  void
  Launch(const std::vector<std::uintptr_t> & inputs,
         std::uintptr_t                      output,
         std::uintptr_t                      scratch,
         std::uintptr_t                      streamHandle) const
  {
    const auto at = [](std::uintptr_t address) {
      return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
    };
    std::vector<const void *> sources(inputs.size());
    std::transform(inputs.begin(), inputs.end(), sources.begin(), at);
    auto * aligned =
      static_cast<std::byte *>(at((scratch + Layout::Alignment - 1) / Layout::Alignment * Layout::Alignment));
    auto * stream = static_cast<Stream>(at(streamHandle));

    const DeviceScope scope(DeviceScope::Memory::Callers);
    run->Prepare(aligned, stream);
    run->Enqueue(sources, { at(output) }, aligned, stream);
    run->CheckPixels(aligned, stream);
    LogRun(className, report);
  }

  std::string                  className;
  std::unique_ptr<ResidentRun> run;
  RunReport                    report;
};
} // namespace

void
BindRuns(nb::module_ & module)
{
  using namespace nb::literals; // NOLINT(google-build-using-namespace)
  module.def(
    "run", RunOnHostArrays, "recipe"_a, "inputs"_a.noconvert(), "output"_a.noconvert().none(), "mode"_a.none());
  module.def("try_on_gpu", TryHostArraysOnGpu, "recipe"_a, "inputs"_a.noconvert(), "class_name"_a, "allocate"_a);
  nb::class_<Launcher>(module, "Launcher")
    .def(nb::init<const UserRecipe &>(), nb::keep_alive<1, 2>(), nb::call_guard<WithoutGil>())
    .def("scratch_bytes", [](const Launcher & self) { return self.run->ScratchBytes() + Layout::Alignment; })
    .def("launch", &Launcher::Launch, nb::call_guard<WithoutGil>())
    .def("report", [](const Launcher & self) { return ToTuple(self.report); });
}
} // namespace cudafilters::python

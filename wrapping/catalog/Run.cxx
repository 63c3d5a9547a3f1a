#include "wrapping/catalog/Run.h"

#include "itkCudaImageViews.h"
#include "itkCudaLink.h"
#include "wrapping/catalog/Filter.h"
#include "wrapping/catalog/TypedCatalog.h"

namespace cudafilters::catalog
{
namespace
{
/** Watches a run. Without `progress`, ITK's own classes do the work. */
struct Observer
{
  ProgressCallback progress{};

  /** If not null, gets the filters that show their measures. */
  std::vector<MadeFilter> * shown = nullptr;

  /** Then it gets all filters. On the CPU, that would keep their images alive. */
  bool showsAll = false;

  MadeFilter
  MakeCudaFilter(const TypedCatalog & catalog, const Call & call) const
  {
    MadeFilter made = catalog.MakeFilter(call, true);
    if (shown != nullptr && (showsAll || call.GetFilter().showsMeasures))
    {
      shown->push_back(made);
    }
    return made;
  }

  /** For one of `count` equal parts of the work. */
  Observer
  ForPart(double part, double count) const
  {
    const auto partial = [=, whole = progress](double share) { whole((part + share) / count); };
    return { progress ? partial : ProgressCallback(), shown };
  }
};

Link
LinkTo(const MadeFilter & made)
{
  return Link(dynamic_cast<itk::CudaFilterBase &>(*made.filter));
}

Plan
MakePlan(const Call & call, const Plans & inputs, int dimension, const Observer & observer)
{
  if (const auto * untyped = dynamic_cast<const UntypedFilter *>(&call.GetFilter()))
  {
    return untyped->MakePlan(call, inputs);
  }
  const TypedCatalog & catalog = CatalogFor(call.GetFilter().family, inputs.front()->format.type, dimension);
  return LinkTo(observer.MakeCudaFilter(catalog, call)).MakePlan(inputs);
}

Graph
MakeObservedGraph(const Recipe & recipe, const Observer & observer)
{
  const WithoutFactory withoutFactory;
  Plans                sources;
  for (Slot slot = 0; slot < recipe.InputCount(); ++slot)
  {
    sources.push_back(CheckedSource(recipe[slot].format, recipe[slot].GetGrid()));
  }
  Plans plans = sources;
  for (const auto & [call, operands] : recipe.Lines())
  {
    plans.push_back(
      MakePlan(call, Gather(plans, operands), operands.empty() ? 0 : recipe[operands.front()].dimension, observer));
  }
  const Plan & result = plans[recipe.Result()];
  return { sources, { result->prepare ? result : Copy(result) } };
}

/** One line of a recipe on images of one channel. */
AnyImage
Compute(Call call, const Images & inputs, const Observer & observer)
{
  const Filter & filter = call.GetFilter();
  if (const auto * untyped = dynamic_cast<const UntypedFilter *>(&filter))
  {
    AnyImage output = filter.DescribeOutput(call, inputs).Allocated();
    untyped->Compute(call, inputs, output);
    return output;
  }

  auto next = inputs.begin();
  for (const Parameter & parameter : filter.parameters)
  {
    if (parameter.Takes<AnyImage>() && next + 1 != inputs.end())
    {
      call.SetArgument(parameter, { *++next });
    }
  }
  const AnyImage &               first = inputs.front();
  const TypedCatalog &           catalog = CatalogFor(filter.family, first.format.type, first.dimension);
  const itk::DataObject::Pointer input = catalog.ToItk(first);
  if (observer.progress)
  {
    const MadeFilter made = observer.MakeCudaFilter(catalog, call);
    return made.fromItk(*LinkTo(made).FilterOnCpu(*input, observer.progress));
  }
  const MadeFilter made = catalog.MakeFilter(call, false);
  made.connect(*made.filter, *input);
  made.filter->UpdateLargestPossibleRegion();
  return made.fromItk(*made.filter->GetIndexedOutputs().front());
}

/** Frees each image after its last reader. */
AnyImage
ComputeChannel(const Recipe & recipe, Images images, const Observer & observer)
{
  const std::vector<Recipe::Line> & lines = recipe.Lines();
  std::vector<std::size_t>          readers(images.size() + lines.size());
  ++readers[recipe.Result()];
  for (const Recipe::Line & line : lines)
  {
    std::for_each(line.operands.begin(), line.operands.end(), [&](Slot slot) { ++readers[slot]; });
  }

  double done = 0;
  for (const Recipe::Line & line : lines)
  {
    images.push_back(
      Compute(line.call, Gather(images, line.operands), observer.ForPart(done, static_cast<double>(lines.size()))));
    for (const Slot slot : line.operands)
    {
      images[slot].pixels = --readers[slot] == 0 ? nullptr : images[slot].pixels;
    }
    ++done;
  }
  return images[recipe.Result()];
}

/** Channel by channel. An input of one channel serves them all. */
AnyImage
ComputeOnCpu(const Recipe & recipe, const Images & inputs, const Block & memory, const Observer & observer)
{
  AnyImage  output = recipe[recipe.Result()];
  const int channels = output.format.channels;
  output.pixels = memory;
  for (int channel = 0; channel < channels; ++channel)
  {
    Images planes;
    for (const AnyImage & input : inputs)
    {
      planes.push_back(input.format.channels == 1 ? input : input.Channel(channel));
    }
    AnyImage plane = ComputeChannel(recipe, std::move(planes), observer.ForPart(channel, channels));
    if (channels == 1 && !memory && recipe.Result() >= inputs.size())
    {
      return plane;
    }
    output = output.pixels ? output : output.Allocated();
    CopyOnHost(plane.GetView(), output.GetView().Channel(channel));
  }
  return output;
}

Work::OnGpu
Describe(const Recipe & recipe, const Images & inputs, const Observer & observer)
{
  std::vector<View> views;
  std::transform(inputs.begin(), inputs.end(), std::back_inserter(views), std::mem_fn(&AnyImage::GetView));
  return { MakeObservedGraph(recipe, observer), views, { recipe[recipe.Result()].region } };
}

/** What would make ITK's own classes give other pixels for these inputs than ours do. */
std::string_view
FindDifferenceFromItk(const Recipe & recipe, const Images & inputs)
{
  for (const auto & [call, operands] : recipe.Lines())
  {
    if (dynamic_cast<const UntypedFilter *>(&call.GetFilter()) == nullptr && operands.front() < inputs.size())
    {
      const AnyImage & input = inputs[operands.front()];
      const MadeFilter made =
        CatalogFor(call.GetFilter().family, input.format.type, input.dimension).MakeFilter(call, true);
      if (const auto reason =
            dynamic_cast<itk::CudaFilterBase &>(*made.filter).FindDifferenceFromParent(input.GetView());
          !reason.empty())
      {
        return reason;
      }
    }
  }
  return {};
}

ProgressCallback
Aborting(const Progress & progress)
{
  return [&progress](double share) {
    if (!progress(share))
    {
      throw itk::ProcessAborted(__FILE__, __LINE__);
    }
  };
}
} // namespace

Graph
MakeGraph(const Recipe & recipe)
{
  return MakeObservedGraph(recipe, {});
}

Outcome
Run(const Recipe & recipe, const Images & inputs, const RunOptions & options)
{
  AnyImage                output = recipe[recipe.Result()];
  std::vector<MadeFilter> shown;
  Work                    work{ ClassNameOf(recipe), options.mode, {}, {}, Aborting(options.progress), {} };
  work.describe = [&] { return Describe(recipe, inputs, { {}, &shown }); };
  work.allocateOutputs = [&] {
    output.pixels = options.output ? options.output : AllocateImageMemory(output.GetView().Bytes());
    return std::vector{ output.GetView() };
  };
  work.runOnCpu = [&] {
    shown.clear();
    output = ComputeOnCpu(recipe, inputs, options.output, { work.progress, &shown });
  };
  RunReport report = Perform(work);
  for (const MadeFilter & made : shown)
  {
    for (const auto & [name, values] : output.format.channels == 1 ? made.measure(*made.filter) : Measures())
    {
      options.onMeasure(name, values.front());
    }
  }
  return { std::move(output), std::move(report) };
}

Attempt
TryOnGpu(const Recipe &                 recipe,
         const Images &                 inputs,
         const std::string &            className,
         const std::function<Block()> & allocate,
         const Progress &               progress)
{
  AnyImage                output = recipe[recipe.Result()];
  std::vector<MadeFilter> filters;
  Work                    work{ className, std::nullopt, {}, {}, Aborting(progress), [&] { filters.clear(); } };
  work.reasonForParent = FindDifferenceFromItk(recipe, inputs);
  work.describe = [&] { return Describe(recipe, inputs, { {}, &filters, true }); };
  work.allocateOutputs = [&] {
    output.pixels = allocate();
    return std::vector{ output.GetView() };
  };
  Attempt attempt{ Perform(work), {} };
  for (auto made = filters.rbegin(); made != filters.rend(); ++made)
  {
    attempt.measures.merge(made->measure(*made->filter));
  }
  return attempt;
}

AnyImage
RunWithItk(const Recipe & recipe, const Images & inputs)
{
  const WithoutFactory withoutFactory;
  return ComputeOnCpu(recipe.WithReliableAlgorithms(), inputs, nullptr, {});
}

Extent
ReachOf(const Recipe & recipe)
{
  Extent reach{ -1, -1, -1 };
  if (!GlobalFilterOf(recipe).empty())
  {
    return reach;
  }
  try
  {
    const Region & domain = recipe[recipe.Result()].region;
    const Region & input = recipe[0].region;
    const Index    middle = domain.begin + DivideUp(domain.Size() - Extent{ 1, 1, 1 }, { 2, 2, 2 });
    const Regions  regions = MakeGraph(recipe).NeededRegions({ { middle, middle + Extent{ 1, 1, 1 } } });
    Region         needed;
    for (Slot slot = 0; slot < recipe.InputCount(); ++slot)
    {
      needed = needed.JoinedWith(regions[slot]);
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      if (needed.begin[axis] > input.begin[axis] && needed.end[axis] < input.end[axis])
      {
        reach[axis] = std::max(middle[axis] - needed.begin[axis], needed.end[axis] - 1 - middle[axis]);
      }
    }
  }
  catch (const GpuUnavailable &) // NOLINT(bugprone-empty-catch): without a plan, any pixel may matter.
  {}
  return reach;
}

std::string_view
GlobalFilterOf(const Recipe & recipe)
{
  for (const Recipe::Line & line : recipe.Lines())
  {
    if (const Filter & filter = line.call.GetFilter(); filter.span == Span::WholeImage)
    {
      return filter.command.empty() ? filter.name : filter.command;
    }
  }
  return {};
}

std::string
ClassNameOf(const Recipe & recipe)
{
  const Filter * filter = recipe.SoleFilter();
  return "Cuda" + std::string(filter != nullptr && !filter->command.empty() ? filter->name : "Chain") + "ImageFilter";
}
} // namespace cudafilters::catalog

#include "wrapping/catalog/Run.h"

#include "detail/itkCudaImageViews.h"
#include "detail/itkCudaLink.h"
#include "wrapping/catalog/Filter.h"
#include "wrapping/catalog/cpu/ItkClasses.h"

namespace cudafilters::catalog
{
namespace
{
/** What each line of a recipe has found. */
using Found = std::vector<Measures>;

/** Watches a run on the CPU. Without `progress`, ITK's own classes do the work, and not their CUDA subclasses. */
struct Observer
{
  ProgressCallback progress{};
  Found *          found = nullptr;

  /** For one of `count` equal parts of the work. */
  Observer
  ForPart(double part, double count) const
  {
    const auto partial = [=, whole = progress](double share) { whole((part + share) / count); };
    return { progress ? partial : ProgressCallback(), found };
  }
};

/** `found` may be null. Otherwise it must outlive the graph. `held` gets the pixels of the sources after the inputs. */
Graph
MakeReportingGraph(const Recipe & recipe, Found * found, std::vector<View> & held)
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
    PlanInputs in{ Gather(plans, operands),
                   operands.empty() ? 0 : recipe[operands.front()].dimension,
                   recipe[plans.size()].format.type };
    if (found != nullptr)
    {
      in.report = [&own = (*found)[plans.size() - recipe.InputCount()]](const Measures & measures) { own = measures; };
    }
    in.upload = [&](const Plan & source, const View & pixels) {
      sources.push_back(source);
      held.push_back(pixels);
    };
    plans.push_back(Cast(call.GetFilter().MakePlan(call, in), in.output));
  }
  const Plan & result = plans[recipe.Result()];
  return { sources, { result->prepare ? result : Copy(result) } };
}

/** One line of a recipe on images of one channel. */
AnyImage
Compute(Call call, const Images & inputs, const ProgressCallback & progress, Measures & measures)
{
  const Filter & filter = call.GetFilter();
  if (const auto * own = dynamic_cast<const FilterWithoutClass *>(&filter))
  {
    AnyImage output = filter.DescribeOutput(call, inputs).Allocated();
    own->Compute(call, inputs, { output, measures });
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
  const AnyImage & first = inputs.front();
  const MadeFilter made = ItkClassFor(filter, first.format.type, first.dimension).make(call, progress != nullptr);
  itk::DataObject::Pointer output;
  if (progress)
  {
    output = Link(dynamic_cast<itk::CudaFilterBase &>(*made.filter)).FilterOnCpu(*made.toItk(first), progress);
  }
  else
  {
    made.connect(*made.filter, *made.toItk(first));
    made.filter->UpdateLargestPossibleRegion();
    output = made.filter->GetIndexedOutputs().front();
  }
  measures = made.measure();
  return made.fromItk(*output);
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

  Found found(lines.size());
  for (std::size_t number = 0; number < lines.size(); ++number)
  {
    const Recipe::Line & line = lines[number];
    const Observer       part = observer.ForPart(static_cast<double>(number), static_cast<double>(lines.size()));
    images.push_back(Compute(line.call,
                             Gather(images, line.operands),
                             part.progress,
                             (observer.found != nullptr ? *observer.found : found)[number]));
    for (const Slot slot : line.operands)
    {
      images[slot].pixels = --readers[slot] == 0 ? nullptr : images[slot].pixels;
    }
  }
  return images[recipe.Result()];
}

/** Channel by channel. An input of one channel serves them all. If all are such, a step may make channels of its own.
 */
AnyImage
ComputeOnCpu(const Recipe & recipe, const Images & inputs, const Block & memory, const Observer & observer)
{
  AnyImage   output = recipe[recipe.Result()];
  const auto hasChannels = [](const AnyImage & input) { return input.format.channels > 1; };
  const int  channels = std::any_of(inputs.begin(), inputs.end(), hasChannels) ? output.format.channels : 1;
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
    CopyOnHost(plane.GetView(), channels > 1 ? output.GetView().Channel(channel) : output.GetView());
  }
  return output;
}

Work::OnGpu
Describe(const Recipe & recipe, const Images & inputs, Found & found)
{
  std::vector<View> views;
  std::transform(inputs.begin(), inputs.end(), std::back_inserter(views), std::mem_fn(&AnyImage::GetView));
  Graph graph = MakeReportingGraph(recipe, &found, views);
  return { std::move(graph), views, { recipe[recipe.Result()].region } };
}

/** What would make ITK's own classes give other pixels for these inputs than ours do. */
std::string_view
FindDifferenceFromItk(const Recipe & recipe, const Images & inputs)
{
  for (const auto & [call, operands] : recipe.Lines())
  {
    if (!operands.empty())
    {
      // An image that the recipe makes has no pixels yet, so it might hold any.
      const AnyImage & image = operands.front() < inputs.size() ? inputs[operands.front()] : recipe[operands.front()];
      if (const auto reason = call.GetFilter().FindDifferenceFromItk(call, image); !reason.empty())
      {
        return reason;
      }
    }
  }
  return {};
}

Measures
Merged(Found found)
{
  Measures all;
  std::for_each(found.rbegin(), found.rend(), [&](Measures & each) { all.merge(each); });
  return all;
}

void
ShowMeasures(const Recipe & recipe, const Found & found, const RunOptions & options)
{
  for (const auto & [filter, begin, end] : recipe.UserCalls())
  {
    for (const auto & [shown, name] : filter->shownMeasures)
    {
      for (std::size_t line = end; line-- > begin;)
      {
        if (const auto measure = found[line].find(name); measure != found[line].end())
        {
          options.onMeasure(shown, measure->second.front());
          break;
        }
      }
    }
  }
}

} // namespace

std::function<void(double)>
Aborting(const Progress & progress)
{
  return [&progress](double share) {
    if (!progress(share))
    {
      throw itk::ProcessAborted(__FILE__, __LINE__);
    }
  };
}

Graph
MakeGraph(const Recipe & recipe)
{
  std::vector<View> held;
  Graph             graph = MakeReportingGraph(recipe, nullptr, held);
  if (!held.empty())
  {
    throw GpuUnavailable("a field of displacements goes only with a whole image in host memory");
  }
  return graph;
}

Outcome
Run(const Recipe & recipe, const Images & inputs, const RunOptions & options)
{
  AnyImage output = recipe[recipe.Result()];
  Found    found(recipe.Lines().size());
  Work     work{ ClassNameOf(recipe), options.mode, {}, {}, Aborting(options.progress), {} };
  work.describe = [&] { return Describe(recipe, inputs, found); };
  work.allocateOutputs = [&] {
    output.pixels = options.output ? options.output : AllocateImageMemory(output.GetView().Bytes());
    return std::vector{ output.GetView() };
  };
  work.runOnCpu = [&] { output = ComputeOnCpu(recipe, inputs, options.output, { work.progress, &found }); };
  RunReport report = Perform(work);
  if (output.format.channels == 1)
  {
    ShowMeasures(recipe, found, options);
  }
  return { std::move(output), std::move(report), Merged(std::move(found)) };
}

Outcome
TryOnGpu(const Recipe &                 recipe,
         const Images &                 inputs,
         const std::string &            className,
         const std::function<Block()> & allocate,
         const Progress &               progress)
{
  AnyImage output = recipe[recipe.Result()];
  Found    found(recipe.Lines().size());
  Work     work{ className, std::nullopt, {}, {}, Aborting(progress), [&] { found.clear(); } };
  work.reasonForParent = FindDifferenceFromItk(recipe, inputs);
  work.describe = [&] { return Describe(recipe, inputs, found); };
  work.allocateOutputs = [&] {
    output.pixels = allocate();
    return std::vector{ output.GetView() };
  };
  RunReport report = Perform(work);
  return { std::move(output), std::move(report), Merged(std::move(found)) };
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

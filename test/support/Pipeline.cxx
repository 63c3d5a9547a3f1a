#include "test/support/Pipeline.h"

#include "itkCudaChainImageFilter.h"
#include "wrapping/catalog/cpu/TypedCall.h"

namespace cudafilters::test
{
namespace
{
itk::DataObject &
OutputOf(const MadeFilter & made)
{
  return *made.filter->GetIndexedOutputs().front();
}

template <typename TImage>
MadeFilter
MakeChainOf(const std::vector<MadeFilter> & steps, const AnyImage & input)
{
  const auto chain = itk::CudaChainImageFilter<TImage>::New();
  for (const MadeFilter & step : steps)
  {
    chain->AddProcessObject(step.filter);
  }
  chain->SetInput(ToItk<TImage>(input));
  return { chain.GetPointer(), nullptr, nullptr, FromItk<TImage> };
}

MadeFilter
MakeChain(const std::vector<MadeFilter> & steps, const AnyImage & input)
{
  return VisitPixelType(input.format.type, [&](auto zero) {
    return input.dimension == 2 ? MakeChainOf<itk::VectorImage<decltype(zero), 2>>(steps, input)
                                : MakeChainOf<itk::VectorImage<decltype(zero), 3>>(steps, input);
  });
}

template <unsigned int VDimension>
void
RequestIfOfDimension(itk::DataObject & output, const Region & region)
{
  if (auto * image = dynamic_cast<itk::ImageBase<VDimension> *>(&output))
  {
    image->SetRequestedRegion(ToImageRegion<VDimension>(region));
  }
}
} // namespace

Pipeline::Pipeline(const Steps & steps, const AnyImage & input, Classes classes)
  : m_Classes(classes)
{
  const WithoutFactory withoutFactory;
  AnyImage             image = input;
  for (const Call & call : steps)
  {
    const MadeFilter made =
      ItkClassFor(call.GetFilter(), image.format.type, image.dimension).make(call, classes != Classes::Itk);
    if (classes != Classes::Chain)
    {
      made.connect(*made.filter, m_Steps.empty() ? *made.toItk(input) : OutputOf(m_Steps.back()));
    }
    m_Steps.push_back(made);
    image = call.GetFilter().DescribeOutput(call, { image });
  }
  m_Connected = classes == Classes::Chain ? std::vector{ MakeChain(m_Steps, input) } : m_Steps;
}

void
Pipeline::SetDeviceMode(DeviceMode mode) const
{
  for (const MadeFilter & made : m_Connected)
  {
    dynamic_cast<itk::CudaFilterBase &>(*made.filter).SetDeviceMode(mode);
  }
}

AnyImage
Pipeline::Update(const std::optional<Region> & region) const
{
  std::optional<WithoutFactory> withoutFactory;
  if (m_Classes == Classes::Itk)
  {
    withoutFactory.emplace();
  }

  itk::DataObject & output = OutputOf(m_Connected.back());
  output.UpdateOutputInformation();
  output.SetRequestedRegionToLargestPossibleRegion();
  if (region)
  {
    RequestIfOfDimension<2>(output, *region);
    RequestIfOfDimension<3>(output, *region);
  }
  output.PropagateRequestedRegion();
  output.UpdateOutputData();
  return m_Connected.back().fromItk(output);
}

Outcome
FilterWithEntry(const Call & call, const AnyImage & input)
{
  Images inputs{ input };
  Slots  operands{ 0 };
  for (const Parameter & parameter : call.GetFilter().parameters)
  {
    if (const auto * image = std::any_cast<AnyImage>(&call.ArgumentOf(parameter).value))
    {
      operands.push_back(inputs.size());
      inputs.push_back(*image);
    }
  }
  Recipe recipe(inputs);
  recipe.SetResult(recipe.Append(call, operands));
  return catalog::Run(recipe, inputs, { DeviceMode::Gpu });
}

AnyImage
FilterWithItk(const Steps & steps, const AnyImage & input)
{
  if (input.format.channels == 1)
  {
    return Pipeline(steps, input, Classes::Itk).Update();
  }

  AnyImage output;
  for (int channel = 0; channel < input.format.channels; ++channel)
  {
    const AnyImage plane = FilterWithItk(steps, input.Channel(channel));
    if (channel == 0)
    {
      output = AnyImage{ { plane.format.type, input.format.channels },
                         plane.dimension,
                         plane.region,
                         plane.spacing,
                         nullptr,
                         plane.placement }
                 .Allocated();
    }
    CopyOnHost(plane.GetView(), output.GetView().Channel(channel));
  }
  return output;
}
} // namespace cudafilters::test

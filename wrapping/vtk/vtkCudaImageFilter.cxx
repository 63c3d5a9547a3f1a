#include "vtkCudaImageFilter.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using namespace cudafilters::internal; // NOLINT(google-build-using-namespace)

namespace
{
using Pipeline = vtkStreamingDemandDrivenPipeline;

Region
RegionOf(const int * extent)
{
  return { { extent[0], extent[2], extent[4] }, Index{ extent[1], extent[3], extent[5] } + Extent{ 1, 1, 1 } };
}

Spacing
SpacingOf(const double * spacing)
{
  return { std::abs(spacing[0]), std::abs(spacing[1]), std::abs(spacing[2]) };
}

/** A 2-D filter knows nothing of the slice's position along z. */
Region
InSliceOf(const Region & input, Region output, const VtkBridge & bridge)
{
  if (bridge.Dimension() == 2)
  {
    output.begin.z = input.begin.z;
    output.end.z = input.end.z;
  }
  return output;
}

/** VTK has several names for one type, such as long and long long. */
bool
Holds(vtkDataArray & array, PixelType type)
{
  const bool isReal = array.GetDataType() == VTK_FLOAT || array.GetDataType() == VTK_DOUBLE;
  return array.GetDataType() != VTK_BIT && array.GetDataTypeSize() == static_cast<int>(SizeOf(type)) &&
         isReal == IsFloatingPoint(type) && (isReal || (array.GetDataTypeMin() < 0) == IsSigned(type));
}

/** Throws unless the filter can take the image's scalars where they are. */
View
ViewForFilter(vtkImageData & image, const VtkBridge & bridge)
{
  vtkDataArray * scalars = image.GetPointData()->GetScalars();
  const Region   region = RegionOf(image.GetExtent());
  if (scalars == nullptr || scalars->GetNumberOfTuples() != Volume(region.Size()) || region.IsEmpty())
  {
    throw std::invalid_argument("the input needs point scalars, one for each point");
  }
  const Format wanted = bridge.InputFormat();
  const int    channels = scalars->GetNumberOfComponents();
  if (!Holds(*scalars, wanted.type))
  {
    throw std::invalid_argument(std::string("the input's scalars are ") + scalars->GetDataTypeAsString() +
                                ", and the filter takes " + vtkImageScalarTypeNameMacro(ToVtkType(wanted.type)));
  }
  if (wanted.channels != 0 && wanted.channels != channels)
  {
    throw std::invalid_argument("the input has " + std::to_string(channels) + " components, and the filter takes " +
                                std::to_string(wanted.channels) + "; a chain of itk::VectorImage takes any number");
  }
  if (bridge.Dimension() == 2 && region.Size().z > 1)
  {
    throw std::invalid_argument("the input has several slices, and the filter is 2-D");
  }
  return View::Interleaved(image.GetScalarPointer(), { wanted.type, channels }, region);
}

/** Also of the images among its parameters, such as a kernel. */
itk::ModifiedTimeType
LatestChangeOf(itk::ProcessObject & filter)
{
  itk::ModifiedTimeType latest = filter.GetMTime();
  for (const itk::DataObject::Pointer & parameter : filter.GetInputs())
  {
    if (parameter != nullptr)
    {
      parameter->UpdateOutputInformation();
      latest = std::max({ latest, parameter->GetMTime(), parameter->GetPipelineMTime() });
    }
  }
  return latest;
}
} // namespace

vtkStandardNewMacro(vtkCudaImageFilter);

vtkCudaImageFilter::vtkCudaImageFilter() = default;
vtkCudaImageFilter::~vtkCudaImageFilter() = default;

void
vtkCudaImageFilter::PrintSelf(std::ostream & os, vtkIndent indent)
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Filter: " << (m_Bridge ? m_Bridge->Filter().GetNameOfClass() : "(none)") << '\n';
}

void
vtkCudaImageFilter::SetBridge(std::unique_ptr<VtkBridge> bridge)
{
  if (this->GetFilter() != (bridge ? &bridge->Filter() : nullptr))
  {
    m_Bridge = std::move(bridge);
    this->Modified();
  }
}

itk::ProcessObject *
vtkCudaImageFilter::GetFilter() const
{
  return m_Bridge ? &m_Bridge->Filter() : nullptr;
}

vtkMTimeType
vtkCudaImageFilter::GetMTime()
{
  // ITK and VTK each have a clock of their own.
  if (m_Bridge && !m_IsRunning)
  {
    const itk::ModifiedTimeType latest = LatestChangeOf(m_Bridge->Filter());
    if (std::exchange(m_SeenFilterTime, latest) != latest)
    {
      this->Modified();
    }
  }
  return Superclass::GetMTime();
}

int
vtkCudaImageFilter::Attempt(const std::function<void()> & work)
{
  this->SetErrorCode(vtkErrorCode::NoError);
  try
  {
    if (!m_Bridge)
    {
      throw std::invalid_argument("SetFilter has not been called");
    }
    m_IsRunning = true;
    const OnExit disconnect([this] {
      m_Bridge->Disconnect();
      m_SeenFilterTime = LatestChangeOf(m_Bridge->Filter()); // Connecting it was no change.
      m_IsRunning = false;
    });
    work();
    return 1;
  }
  catch (const itk::ProcessAborted &)
  {
    m_SeenFilterTime = 0; // The output is empty, so the next update must run again.
    return 1;
  }
  catch (const std::exception & error)
  {
    const auto * fromItk = dynamic_cast<const itk::ExceptionObject *>(&error);
    this->SetErrorCode(vtkErrorCode::UserError);
    vtkErrorMacro(<< (fromItk != nullptr ? fromItk->GetDescription() : error.what()));
    return 0;
  }
}

int
vtkCudaImageFilter::RequestInformation(vtkInformation * /*request*/,
                                       vtkInformationVector ** inputs,
                                       vtkInformationVector *  outputs)
{
  return this->Attempt([&] {
    vtkInformation * input = inputs[0]->GetInformationObject(0);
    vtkInformation * output = outputs->GetInformationObject(0);
    const Region     whole = RegionOf(input->Get(Pipeline::WHOLE_EXTENT()));
    Format           format = m_Bridge->InputFormat();
    format.channels = format.channels != 0 ? format.channels : vtkImageData::GetNumberOfScalarComponents(input);
    m_Bridge->Connect(View::Interleaved(nullptr, format, whole), { 1, 1, 1 });

    const View described = m_Bridge->DescribeOutput();
    output->Set(Pipeline::WHOLE_EXTENT(), ToVtkExtent(InSliceOf(whole, described.region, *m_Bridge)).data(), 6);
    vtkDataObject::SetPointDataActiveScalarInfo(output, ToVtkType(described.format.type), described.format.channels);
  });
}

int
vtkCudaImageFilter::RequestUpdateExtent(vtkInformation * /*request*/,
                                        vtkInformationVector ** inputs,
                                        vtkInformationVector * /*outputs*/)
{
  vtkInformation * input = inputs[0]->GetInformationObject(0);
  input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  return 1;
}

int
vtkCudaImageFilter::RequestData(vtkInformation * /*request*/,
                                vtkInformationVector ** inputs,
                                vtkInformationVector *  outputs)
{
  vtkImageData & input = *vtkImageData::GetData(inputs[0]);
  vtkImageData & output = *vtkImageData::GetData(outputs);
  output.Initialize();
  return this->Attempt([&] {
    const View pixels = ViewForFilter(input, *m_Bridge);
    m_Bridge->Connect(pixels, SpacingOf(input.GetSpacing()));
    const Region region = InSliceOf(pixels.region, m_Bridge->DescribeOutput().region, *m_Bridge);

    itk::ProcessObject & filter = m_Bridge->Filter();
    const unsigned long  observer = filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
      this->UpdateProgress(filter.GetProgress());
      if (this->GetAbortExecute() != 0)
      {
        filter.AbortGenerateDataOn();
      }
    });
    const OnExit         removeObserver([&] { filter.RemoveObserver(observer); });
    const vtkSmartPointer<vtkDataArray> scalars = m_Bridge->Update();

    output.CopyStructure(&input);
    output.SetExtent(ToVtkExtent(region).data());
    if (region == pixels.region)
    {
      output.CopyAttributes(&input);
    }
    scalars->SetName(input.GetPointData()->GetScalars()->GetName());
    output.GetPointData()->SetScalars(scalars);
  });
}

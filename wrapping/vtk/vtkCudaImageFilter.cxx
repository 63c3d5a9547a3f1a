#include "vtkCudaImageFilter.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMatrix3x3.h>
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

/** VTK's geometry, in its own terms. The direction goes row by row. */
struct VtkGeometry
{
  std::array<double, 3> origin{ 0, 0, 0 };
  std::array<double, 3> spacing{ 1, 1, 1 };
  std::array<double, 9> direction{ 1, 0, 0, 0, 1, 0, 0, 0, 1 };

  /** ITK's spacing is positive, so its direction takes the sign. */
  Grid
  ToGrid(const Region & region, int dimension) const
  {
    Grid grid{ region };
    for (int axis = 0; axis < 3; ++axis)
    {
      const double sign = std::copysign(1.0, spacing[axis]);
      grid.spacing[axis] = std::abs(spacing[axis]);
      grid.placement.origin[axis] = origin[axis];
      grid.placement.axes[axis] = { sign * direction[axis], sign * direction[3 + axis], sign * direction[6 + axis] };
    }
    grid.placement = InDimension(grid.placement, dimension);
    return grid;
  }

  /** A 2-D filter leaves z alone. */
  VtkGeometry
  After(const VtkBridge::Output & output, int dimension) const
  {
    VtkGeometry moved = *this;
    for (int axis = 0; axis < dimension && !output.isInPlace; ++axis)
    {
      moved.origin[axis] = output.grid.placement.origin[axis];
      moved.spacing[axis] = output.grid.spacing[axis];
      for (int row = 0; row < 3; ++row)
      {
        moved.direction[3 * row + axis] = output.grid.placement.axes[axis][row];
      }
    }
    return moved;
  }
};

VtkGeometry
GeometryOf(vtkInformation & information)
{
  VtkGeometry geometry;
  information.Get(vtkDataObject::ORIGIN(), geometry.origin.data());
  information.Get(vtkDataObject::SPACING(), geometry.spacing.data());
  information.Get(vtkDataObject::DIRECTION(), geometry.direction.data());
  return geometry;
}

VtkGeometry
GeometryOf(vtkImageData & image)
{
  VtkGeometry geometry;
  image.GetOrigin(geometry.origin.data());
  image.GetSpacing(geometry.spacing.data());
  std::copy_n(image.GetDirectionMatrix()->GetData(), geometry.direction.size(), geometry.direction.begin());
  return geometry;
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
    const VtkGeometry before = GeometryOf(*input);
    m_Bridge->Connect(View::Interleaved(nullptr, format, whole), before.ToGrid(whole, m_Bridge->Dimension()));

    const VtkBridge::Output described = m_Bridge->DescribeOutput();
    const VtkGeometry       after = before.After(described, m_Bridge->Dimension());
    output->Set(Pipeline::WHOLE_EXTENT(), ToVtkExtent(InSliceOf(whole, described.grid.region, *m_Bridge)).data(), 6);
    output->Set(vtkDataObject::ORIGIN(), after.origin.data(), 3);
    output->Set(vtkDataObject::SPACING(), after.spacing.data(), 3);
    output->Set(vtkDataObject::DIRECTION(), after.direction.data(), 9);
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
    m_Bridge->Connect(pixels, GeometryOf(input).ToGrid(pixels.region, m_Bridge->Dimension()));
    const VtkBridge::Output described = m_Bridge->DescribeOutput();
    const VtkGeometry       geometry = GeometryOf(input).After(described, m_Bridge->Dimension());
    const Region            region = InSliceOf(pixels.region, described.grid.region, *m_Bridge);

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
    output.SetOrigin(geometry.origin.data());
    output.SetSpacing(geometry.spacing.data());
    output.SetDirectionMatrix(geometry.direction.data());
    if (region == pixels.region && described.isInPlace)
    {
      output.CopyAttributes(&input);
    }
    scalars->SetName(input.GetPointData()->GetScalars()->GetName());
    output.GetPointData()->SetScalars(scalars);
  });
}

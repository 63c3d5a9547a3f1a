#include "plans/itkCudaResamplePlans.h"

#include "detail/itkCudaImageViews.h"
#include "itkCompositeTransform.h"
#include "itkScaleTransform.h"
#include "itkTranslationTransform.h"

namespace cudafilters::internal
{
namespace
{
/** Opens up the matrices that ITK computes in protected members. */
template <unsigned int VDimension>
class GridMatrices : public itk::ImageBase<VDimension>
{
public:
  using Self = GridMatrices;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  static Pointer
  Of(const Grid & grid)
  {
    const Pointer matrices = New();
    Place(*matrices, grid);
    return matrices;
  }

  AffineStep
  ToPoints() const
  {
    return { ToMatrix(this->m_IndexToPhysicalPoint), {}, ToTriple<double>(this->GetOrigin()) };
  }

  AffineStep
  ToIndices() const
  {
    return { ToMatrix(this->m_PhysicalPointToIndex), ToTriple<double>(this->GetOrigin()) };
  }
};

/** ITK's linear transforms have these formulas among them. Any other counts as the identity. */
template <unsigned int VDimension>
void
AppendSteps(const itk::Transform<double, VDimension, VDimension> & transform, std::vector<AffineStep> & steps)
{
  if (const auto * composite = dynamic_cast<const itk::CompositeTransform<double, VDimension> *>(&transform))
  {
    const auto & parts = composite->GetTransformQueue();
    std::for_each(parts.rbegin(), parts.rend(), [&](const auto & part) { AppendSteps(*part, steps); });
  }
  else if (const auto * scale = dynamic_cast<const itk::ScaleTransform<double, VDimension> *>(&transform))
  {
    const auto [x, y, z] = ToTriple(scale->GetScale(), 1.0);
    const auto center = ToTriple<double>(scale->GetCenter());
    steps.push_back({ { { x, 0, 0 }, { 0, y, 0 }, { 0, 0, z } }, center, {}, center });
  }
  else if (const auto * affine =
             dynamic_cast<const itk::MatrixOffsetTransformBase<double, VDimension, VDimension> *>(&transform))
  {
    steps.push_back({ ToMatrix(affine->GetMatrix()), {}, {}, ToTriple<double>(affine->GetOffset()) });
  }
  else if (const auto * shift = dynamic_cast<const itk::TranslationTransform<double, VDimension> *>(&transform))
  {
    steps.push_back({ IdentityMatrix, {}, {}, ToTriple<double>(shift->GetOffset()) });
  }
}

/** A subclass may have a formula of its own. Tries points all over the output, whose coordinates use all their bits. */
template <unsigned int VDimension>
bool
DoStepsMatch(const itk::Transform<double, VDimension, VDimension> & transform,
             const std::vector<AffineStep> &                        steps,
             const Region &                                         output)
{
  for (int probe = 1; probe <= 32; ++probe)
  {
    Point index;
    for (int axis = 0; axis < static_cast<int>(VDimension); ++axis)
    {
      const double share = std::fmod(probe * std::sqrt(axis * axis + 2.0), 1.0);
      index[axis] = static_cast<double>(output.begin[axis]) + share * static_cast<double>(output.Size()[axis]);
    }
    const Point expected =
      ToTriple<double>(transform.TransformPoint(ToFixedArray<itk::Point<double, VDimension>>(steps.front()(index))));
    if (!(ApplyInTurn(steps.data(), steps.size(), index) == expected))
    {
      return false;
    }
  }
  return true;
}

/** From the output's indices to the input's, as ITK rounds. */
template <unsigned int VDimension>
std::vector<AffineStep>
AffineStepsOf(const Grid & output, const itk::TransformBase * anyTransform, const Grid & input)
{
  const auto * transform = dynamic_cast<const itk::Transform<double, VDimension, VDimension> *>(anyTransform);
  if (transform == nullptr ||
      transform->GetTransformCategory() != itk::TransformBaseTemplateEnums::TransformCategory::Linear)
  {
    throw GpuUnavailable("the GPU takes only linear transforms");
  }
  std::vector<AffineStep> steps{ GridMatrices<VDimension>::Of(output)->ToPoints() };
  AppendSteps(*transform, steps);
  if (!DoStepsMatch(*transform, steps, output.region))
  {
    throw GpuUnavailable("the transform has a formula of its own, or numbers that are not finite");
  }
  steps.push_back(GridMatrices<VDimension>::Of(input)->ToIndices());
  return steps;
}

} // namespace

Plan
plans::Resample(const Plan &               input,
                int                        dimension,
                const Grid &               grid,
                const itk::TransformBase * transform,
                Interpolation              interpolation,
                PixelValue                 outside,
                PixelType                  output)
{
  const auto stepsOf = dimension == 2 ? AffineStepsOf<2> : AffineStepsOf<3>;
  return internal::Resample(
    input, { dimension, grid, stepsOf(grid, transform, input->GetGrid()), interpolation, output, outside });
}
} // namespace cudafilters::internal
